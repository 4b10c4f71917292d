#pragma once

#include "input/elf/elf_file.h"
#include "model/kernel.h"

namespace gcnregs::input {

/// One of the hardware's shader stages, as a pipeline of AMD's PAL driver sets it up.
struct PalStage {
  std::string_view key; ///< The stage's key in the metadata, such as ".cs" or ".ps".
  /// The stage as a kernel, named after its symbol. Its `code` and `entry` are not set yet.
  Kernel kernel;
};

/// Returns the stages that the file's PAL metadata describes. `waveSize` applies to stages that
/// state no wave size. Throws `Error` if the metadata is malformed.
std::vector<PalStage> findPalStages(const ElfFile& file, const Target& target, unsigned waveSize);

/// Returns the offset of a stage's setting in the text of a PAL metadata directive. If the setting
/// is not written there, the offset of the stage is returned.
unsigned findPalSetting(llvm::StringRef block, std::string_view stageKey, Field field);

} // namespace gcnregs::input
