#pragma once

#include "analysis/flow_graph.h"
#include "gcnregs/model/report.h"

namespace gcnregs::analysis {

/// What the rules know about a kernel's code.
struct Analysis {
  FlowGraph graph;
  isa::Footprint used;
  /// The instructions that were not understood, or that branch out of the code.
  std::vector<Step> gaps;

  [[nodiscard]] bool isExact() const { return !used.lowerBound; }
};

Analysis analyze(const Kernel& kernel, isa::Decoder& decoder);

KernelReport reportOf(const Kernel& kernel, const Analysis& analysis);

} // namespace gcnregs::analysis
