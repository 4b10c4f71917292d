#pragma once

// On gfx120x, an SGPR that the VALU has read needs a wait between its next write and the read after
// that. This quick test says whether a function may lack such a wait, which saves most functions
// the full search.

#include "analysis/cfg/function.h"

namespace gcnregs::analysis {

/// Returns false only if the function cannot break the row `sgpr-rewrite-then-read`.
bool mayReadRewrittenSgpr(const Function& function);

} // namespace gcnregs::analysis
