#pragma once

#include "input/assembly/mode.h"

namespace gcnregs::input {

struct Hint {
  std::string message;
  Position position = {}; ///< If this is unset, the hint is shown at the error's own position.
};

/// Returns advice on how to fix an assembler error, as far as its cause is known.
std::vector<Hint> hintsFor(const AssemblerError& error, const Attempt& attempt);

} // namespace gcnregs::input
