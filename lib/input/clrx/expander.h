#pragma once

#include "input/clrx/program.h"

namespace gcnregs::input::clrx {

/// Expands the main file's includes, macros, repetitions and conditions, and passes the resulting
/// statements to `program`. Throws `Error` if there are more statements than the limits allow.
std::vector<Fault> expand(Sources& sources, Program& program, const Options& limits);

} // namespace gcnregs::input::clrx
