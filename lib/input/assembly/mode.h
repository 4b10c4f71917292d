#pragma once

#include "input/assembly/assembler.h"
#include "input/target_choice.h"

namespace gcnregs::input {

/// A run of the assembler, and the mode that it was made in.
struct Attempt {
  AssemblerMode mode;
  Assembly assembly;
};

/// Guesses a source's target by searching the text for a target directive. The guess may be wrong,
/// because the search takes no account of conditions, includes and comments.
std::optional<Target> guessTarget(llvm::StringRef text);

/// Assembles for the target and wave size that the user and the source call for. Only the
/// assembler can tell what the source says, so a wrong first guess costs another run.
/// Throws `Error` if there is no target, or an unknown one.
Attempt assembleInRightMode(const Source& source, const TargetRequest& request);

} // namespace gcnregs::input
