#pragma once

// A walk over the instructions that can follow a point within a short distance. The state of a path
// is the number of instructions that it may still visit. That bounds the walk, so the walk needs no
// budget.

#include "analysis/dataflow/walker.h"

namespace gcnregs::analysis {

struct NearbySearch {
  using State = unsigned;
  static constexpr Direction kDirection = Direction::Forward;

  bool walk(unsigned& left, const Function&, Instructions run) const {
    run = run.first(std::min<size_t>(run.size(), left));
    left -= run.size();
    return (run.empty() || visit(run)) && left != 0;
  }
  static bool merge(unsigned left, unsigned earlier) { return left > earlier; }

  llvm::function_ref<bool(Instructions)> visit;
};

/// Calls `visit` with each run of instructions that a path reaches within `distance` instructions
/// of a point. Calls are stepped over. A path ends where `visit` returns false.
inline void forEachRunWithin(Point point, unsigned distance,
                             llvm::function_ref<bool(Instructions)> visit) {
  NearbySearch search{visit};
  Walker(search, Calls::StepOver, nullptr).walkFrom(point, distance);
}

} // namespace gcnregs::analysis
