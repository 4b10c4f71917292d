#pragma once

#include "analysis/analysis.h"
#include "analysis/register_set.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace gcnregs::analysis {

/// The registers that hold a value around one instruction. `after` includes all that it writes.
struct LiveAtStep {
  size_t step = 0;
  RegisterSet before;
  RegisterSet after;
  Live counts; ///< For each file, the larger of the two.
};

/// Calls `visit` for every instruction, from the last to the first. The sets use
/// `Slots(analysis.used)`.
void forEachLiveSet(const Kernel& kernel, const Analysis& analysis,
                    llvm::function_ref<void(const LiveAtStep&)> visit);

Live peakLiveness(const Kernel& kernel, const Analysis& analysis);

} // namespace gcnregs::analysis
