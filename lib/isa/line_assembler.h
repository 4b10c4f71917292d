#pragma once

#include "gcnregs/device/processor.h"

#include <llvm/ADT/StringRef.h>

#include <memory>
#include <string>

namespace gcnregs::isa {

/// LLVM's assembler, for one instruction at a time. It knows no symbols, and takes the spellings of
/// both wave sizes.
class LineAssembler {
public:
  struct Encoded {
    std::string bytes;
    std::string error; ///< Why assembly failed, if `bytes` is empty.
  };

  explicit LineAssembler(const Processor& processor);
  ~LineAssembler();

  Encoded assemble(llvm::StringRef instruction);

private:
  class Implementation;
  std::unique_ptr<Implementation> implementation;
};

} // namespace gcnregs::isa
