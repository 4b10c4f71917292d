#pragma once

// Tells whether a read of LDS matters. Pipelined code reads one tile past the last, and drops it.

#include "analysis/cfg/function.h"

namespace gcnregs::analysis {

/// Whether the result of `read` reaches an effect: a store, an address, a branch or EXEC. `path`
/// has the blocks that the wave went through, from that of the read on.
bool reachesEffect(const Function& function, const Instruction& read,
                   std::span<const BlockId> path);

} // namespace gcnregs::analysis
