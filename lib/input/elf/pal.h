#pragma once

#include "input/elf/elf_file.h"
#include "model/kernel.h"

namespace gcnregs::input {

/// One of the hardware's shader stages, as a pipeline of AMD's PAL driver sets it up.
struct PalStage {
  std::string_view key; ///< ".cs", ".ps".
  Kernel kernel;        ///< All but its code and its entry. Its name is that of its symbol.
};

/// `waveSize` is for stages that state none. Throws `Error` if the metadata is malformed.
std::vector<PalStage> findPalStages(const ElfFile& file, const Target& target, unsigned waveSize);

/// Where a stage's setting, or else the stage, stands in the text of a PAL metadata directive.
unsigned findPalSetting(llvm::StringRef block, std::string_view stageKey, Field field);

} // namespace gcnregs::input
