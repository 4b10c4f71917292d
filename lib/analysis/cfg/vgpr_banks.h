#pragma once

// Works out the real VGPR numbers on processors where an instruction encodes only the low 8 bits of
// the number, and a bank setting supplies the rest.

#include "analysis/cfg/program.h"

namespace gcnregs::analysis {

/// Follows the setting of the VGPR banks along the graph, and gives each instruction its real VGPR
/// numbers. `unknown` gets the offsets, in order, at which the banks are set from a register. If a
/// callee has yet to be built for the banks that it is called with, this changes nothing and
/// returns that callee's key.
std::optional<FunctionKey> applyVgprBanks(Program& program, Function& function,
                                          std::vector<Offset>& unknown);

} // namespace gcnregs::analysis
