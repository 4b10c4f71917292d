#pragma once

#include "input/clrx/program.h"

namespace gcnregs::input::clrx {

/// Runs the main file's includes, macros, repetitions and conditions, and hands what they leave to
/// the program. Throws `Error` if that is more than the limits allow.
std::vector<Fault> expand(Sources& sources, Program& program, const Options& limits);

} // namespace gcnregs::input::clrx
