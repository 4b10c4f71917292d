#pragma once

// Tells whether what an LDS read has brought matters. A pipelined loop reads once more than it
// needs, and such a read may race without harm.

#include "analysis/lanes/lds_slice.h"

namespace gcnregs::analysis {

/// A block on the path of a wave.
struct Visit {
  BlockId block = 0;
  bool skipsToJoin = false; ///< The run has left out the code between the block and its join.
};

/// Whether the result of a read goes into memory, a branch or EXEC. `path` starts at the read's
/// block.
bool reachesEffect(const LdsSlice& slice, const Instruction& read, std::span<const Visit> path);

} // namespace gcnregs::analysis
