#pragma once

#include "input/assembly/mode.h"

namespace gcnregs::input {

struct Hint {
  std::string message;
  Position position = {}; ///< Unset for the place of the error itself.
};

/// What to change, where the cause of an assembler error is known.
std::vector<Hint> hintsFor(const AssemblerError& error, const Attempt& attempt);

} // namespace gcnregs::input
