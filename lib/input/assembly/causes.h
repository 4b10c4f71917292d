#pragma once

#include "input/assembly/assembler.h"

namespace gcnregs::input {

/// Why a line does not assemble, where LLVM's own message does not say.
struct Cause {
  std::string key; ///< Errors that the same change would fix have the same key.
  std::string explanation;
};

/// Returns the cause of an assembler error, if it is a known one. `line` is the line with the
/// error, as the assembler saw it after macro expansion.
std::optional<Cause> findCause(const AssemblerError& error, llvm::StringRef line,
                               const Processor& processor);

/// Finds the first terminal escape code or non-ASCII character, and returns its offset with an
/// explanation. Comments and strings are searched too.
std::optional<std::pair<size_t, Cause>> findForeignCharacter(llvm::StringRef text);

} // namespace gcnregs::input
