#pragma once

// Tells whether a kernel may reach LDS through FLAT addresses, which the search for races cannot
// follow.

#include "analysis/cfg/analysis.h"
#include "model/kernel.h"

namespace gcnregs::analysis {

/// The number of FLAT accesses in a kernel and its callees if any of them may reach LDS, or else 0.
/// The caller has to make sure that the kernel has LDS.
unsigned countFlatAccessesToLds(const Kernel& kernel, const Analysis& analysis);

} // namespace gcnregs::analysis
