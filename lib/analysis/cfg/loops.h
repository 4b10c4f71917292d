#pragma once

#include "analysis/cfg/function.h"

namespace gcnregs::analysis {

/// An analysis: for each block, the number of loops around it. Loops with one header count as one.
struct LoopDepths : std::vector<unsigned> {
  explicit LoopDepths(const Function& function);
};

} // namespace gcnregs::analysis
