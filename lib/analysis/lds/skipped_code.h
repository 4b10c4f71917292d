#pragma once

// Sums up the code that a branch on a wave's own data chooses from, so that a run can go past it.

#include "analysis/lanes/lds_slice.h"

namespace gcnregs::analysis {

/// What the steps between a conditional branch and its join may do.
struct SkippedCode {
  SkippedCode(LdsSlice& slice, BlockId branch);

  /// False if the paths never meet, or pass a barrier, a call or something that is not understood.
  bool canBeSkipped = false;
  bool hasBarrier = false;
  bool changesCounts = false; ///< It waits for a watched queue, or enters one.
  bool changesExec = false;
  /// It writes a lane by its number, or sets EXEC in another way than by narrowing and restoring.
  bool mayReachOtherLanes = false;
  llvm::SmallVector<isa::Registers, 8> written;
  llvm::SmallVector<unsigned, 4> accesses; ///< Indices in `LdsSlice::accesses`.
};

} // namespace gcnregs::analysis
