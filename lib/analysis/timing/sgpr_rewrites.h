#pragma once

// A quick test for the one hazard of gfx120x that nearly every scalar instruction takes part in.

#include "analysis/cfg/function.h"

namespace gcnregs::analysis {

/// Returns false only if the function cannot break the row `sgpr-rewrite-then-read`.
bool mayReadRewrittenSgpr(const Function& function);

} // namespace gcnregs::analysis
