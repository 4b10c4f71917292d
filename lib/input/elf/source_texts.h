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
    std::string problem; ///< Why the file's text is not available, or empty if it is available.
    std::unique_ptr<llvm::MemoryBuffer> buffer;
  };

  explicit SourceTexts(std::string inputPath) : inputPath(std::move(inputPath)) {}

  const Text& of(const CompiledFile& file);
  /// Returns the text of a source line, or an empty string if the line is not available.
  llvm::StringRef lineAt(SourcePoint point);

private:
  [[nodiscard]] Text read(const CompiledFile& file) const;

  std::string inputPath;
  std::map<const CompiledFile*, Text> texts;
};

} // namespace gcnregs::input
