#pragma once

#include "gcnregs/device/processor.h"

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

namespace gcnregs::isa {

// Where CLRX and LLVM write one instruction differently.

/// An instruction of CLRX's, in lower case, with its symbols and expressions worked out.
struct ClrxInstruction {
  struct Modifier {
    std::string name;
    std::string value = {}; ///< A number, a word, or a list in brackets.
  };

  std::string mnemonic;
  std::vector<std::string> operands;
  std::vector<Modifier> modifiers;
};

/// What LLVM may call it, the likeliest first. Throws `Error` for an unknown modifier.
std::vector<std::string> llvmSpellings(ClrxInstruction instruction, const Hardware& hardware);

/// Whether its last operand is a place in the code.
bool takesLabel(llvm::StringRef mnemonic);

/// The number of a word in `hwreg(...)` or `sendmsg(...)`, with or without its prefix.
std::optional<unsigned> clrxConstant(llvm::StringRef function, llvm::StringRef word);

} // namespace gcnregs::isa
