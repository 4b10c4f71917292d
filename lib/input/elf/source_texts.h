#pragma once

#include "input/elf/debug_info.h"

#include <llvm/Support/MemoryBuffer.h>

#include <map>

namespace gcnregs::input {

/// The text of the files that DWARF names.
class SourceTexts {
public:
  struct Text {
    llvm::StringRef contents;
    llvm::SmallVector<llvm::StringRef, 0> lines;
    std::string problem; ///< Why there are none.
    std::unique_ptr<llvm::MemoryBuffer> buffer;
  };

  explicit SourceTexts(std::string inputPath) : inputPath(std::move(inputPath)) {}

  const Text& of(const CompiledFile& file);
  /// Empty if it is not known.
  llvm::StringRef lineAt(SourcePoint point);

private:
  [[nodiscard]] Text read(const CompiledFile& file) const;

  std::string inputPath;
  std::map<const CompiledFile*, Text> texts;
};

} // namespace gcnregs::input
