#pragma once

// Recognises idle branches: conditional branches whose direction has no effect on the rest of the
// program.

#include "analysis/cfg/edges.h"

namespace gcnregs::analysis {

/// The region of the conditional branch that ends the block `branch`, if the direction that the
/// branch takes makes no difference once its paths have met again. Otherwise the result is empty.
std::optional<BranchRegion> idleRegionOf(const Function& function, BlockId branch);

} // namespace gcnregs::analysis
