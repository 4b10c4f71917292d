#pragma once

// The first release took LLVM 22's occupancy, which is too high. Its saved reports and baselines
// hold that figure, and a kernel must not seem worse than in them merely because it was corrected.

#include "gcnregs/device/occupancy.h"

namespace gcnregs::project {

/// Returns the waves per SIMD that the first release reported. That release took no launch settings
/// into account.
unsigned wavesOfFirstRelease(const Hardware& hardware, Resources resources);

} // namespace gcnregs::project
