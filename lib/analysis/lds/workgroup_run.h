#pragma once

// Runs one workgroup through the slice of a kernel, with no arguments and no data, and records what
// its waves do in LDS.

#include "analysis/lanes/interpreter.h"
#include "analysis/lds/timeline.h"
#include "model/lds_use.h"

namespace gcnregs::analysis {

/// What a run has seen of one LDS instruction.
struct SeenAccess {
  LdsStatus status = LdsStatus::NotReached;
  std::uint32_t low = ~0U; ///< These two are as in `LdsUse`.
  std::uint32_t high = 0;
  unsigned highestWave = 0; ///< The first wave that reached `high`.
  /// The lanes of the time when most were judged. The offset is that of the address register alone.
  LdsBytes sample = {};
};

struct WorkgroupRun {
  WorkgroupShape shape;
  std::vector<SeenAccess> accesses; ///< For each of `LdsSlice::accesses`.
  std::vector<Race> races = {};
  PatternPool patterns = {};
};

/// `effort` multiplies the number of steps and of paths that the run may take.
WorkgroupRun runWorkgroup(const Kernel& kernel, LdsSlice& slice, const WorkgroupShape& shape,
                          unsigned effort);

} // namespace gcnregs::analysis
