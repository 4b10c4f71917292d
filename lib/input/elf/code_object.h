#pragma once

#include "input/elf/image.h"
#include "input/module.h"

namespace gcnregs::input {

/// The target that a code object's ELF header names. Nothing else of the file is touched.
/// Throws `Error` for an unknown processor.
Target targetOfCodeObject(Bytes bytes);

/// An AMDGPU ELF file, relocatable or linked. It refers to the bytes that it was read from.
class CodeObject : public Module {
public:
  /// `waveSize` is for code with no descriptor; 0 takes the processor's default.
  CodeObject(Bytes bytes, const Target& target, unsigned waveSize);

  std::vector<Place> locate(std::span<const Query> queries, isa::DecoderPool& decoders) override;

protected:
  ElfFile file;
  Image image;

private:
  void readKernels(const Target& target);
  void readBareCode(const Target& target, unsigned waveSize);
  [[nodiscard]] bool isInCode(std::int64_t place) const;
};

} // namespace gcnregs::input
