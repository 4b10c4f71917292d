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
  llvm::StringRef text; ///< Empty unless the compiler embedded it.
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

/// The DWARF of a code object. It only adds to what is shown, so damage in it just means no lines.
class DebugInfo {
public:
  DebugInfo(Bytes object, const ElfFile& file, const Image& image);
  ~DebugInfo();

  /// The line that an instruction was compiled from, then those that it was inlined at. A line is 0
  /// where the compiler made the code up.
  std::vector<SourcePoint> framesAt(Offset offset);
  /// The file with this path, among those that `framesAt` has returned so far. Null if there is
  /// none.
  [[nodiscard]] const CompiledFile* fileNamed(const std::string& path) const;
  /// The variable that a register holds before an instruction. Of several, it is the outermost.
  std::optional<Variable> variableIn(isa::Registers reg, Offset offset);
  /// The variable that a name means at a line of the function around an instruction.
  std::optional<Variable> variableNamed(llvm::StringRef name, SourcePoint point, Offset offset);

private:
  class Reader;
  std::unique_ptr<Reader> reader;
};

} // namespace gcnregs::input
