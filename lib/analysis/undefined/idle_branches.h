#pragma once

#include "analysis/cfg/edges.h"

namespace gcnregs::analysis {

/// The region of the conditional branch that ends a block, if the way that the branch goes makes no
/// difference afterwards.
std::optional<BranchRegion> idleRegionOf(const Function& function, BlockId branch);

} // namespace gcnregs::analysis
