#pragma once

// Gives instructions the meaning that they have under the modes of their wave, from gfx12 on.

#include "analysis/cfg/program.h"

namespace gcnregs::analysis {

/// Follows the modes along the graph, and gives each instruction the form for its modes.
/// `unknownBanks` gets the offsets, in order, at which the VGPR banks are set from a register. If a
/// callee has yet to be built for the modes that it is called with, this changes nothing and
/// returns that callee's key.
std::optional<FunctionKey> applyWaveModes(Program& program, Function& function,
                                          std::vector<Offset>& unknownBanks);

} // namespace gcnregs::analysis
