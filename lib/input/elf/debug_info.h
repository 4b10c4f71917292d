#pragma once

#include "input/elf/image.h"
#include "isa/registers.h"

#include <llvm/Support/MD5.h>

#include <memory>
#include <vector>

namespace gcnregs::input {

/// A source that a compiler read.
struct CompiledFile {
  std::string path;
  std::optional<llvm::MD5::MD5Result> checksum;
  llvm::StringRef text; ///< The file's contents, if the compiler embedded them in the DWARF.
};

struct SourcePoint {
  const CompiledFile* file = nullptr;
  unsigned line = 0;
  unsigned column = 0;
};

struct Variable {
  llvm::StringRef name;
  SourcePoint declaration;
  bool isPointer = false;
};

/// The DWARF of a code object. Debug information only adds detail to reports, so damaged DWARF is
/// not an error and merely gives no source lines.
class DebugInfo {
public:
  DebugInfo(Bytes object, const ElfFile& file, const Image& image);
  ~DebugInfo();

  /// Returns the source line that an instruction was compiled from, followed by the calls at which
  /// it was inlined. The line number is 0 for code that belongs to no source line.
  std::vector<SourcePoint> framesAt(Offset offset);
  /// Returns where the function that contains an instruction is declared. The line number is 0 if
  /// that is not known.
  SourcePoint declarationAt(Offset offset);
  /// The file with this path, among those that `framesAt` has returned so far. Null if there is
  /// none.
  [[nodiscard]] const CompiledFile* fileNamed(const std::string& path) const;
  /// Returns the variable that a register holds before an instruction. If the register holds
  /// several variables, the one from the outermost scope is returned.
  std::optional<Variable> variableIn(isa::Registers reg, Offset offset);
  /// Returns the variable that `name` refers to at the source line `point`, within the function
  /// that contains the instruction at `offset`.
  std::optional<Variable> variableNamed(llvm::StringRef name, SourcePoint point, Offset offset);

private:
  class Reader;
  std::unique_ptr<Reader> reader;
};

} // namespace gcnregs::input
