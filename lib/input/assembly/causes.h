#pragma once

#include "input/assembly/assembler.h"

namespace gcnregs::input {

/// Why a line does not assemble, where LLVM's own message does not say.
struct Cause {
  std::string key; ///< Equal for the errors that one change would mend.
  std::string explanation;
};

/// `line` is the error's, as the assembler saw it.
std::optional<Cause> findCause(const AssemblerError& error, llvm::StringRef line,
                               const Processor& processor);

/// The first escape code or character outside ASCII, and where it lies. Comments and strings are
/// searched too.
std::optional<std::pair<size_t, Cause>> findForeignCharacter(llvm::StringRef text);

} // namespace gcnregs::input
