#pragma once

#include "analysis/flow_graph.h"
#include "gcnregs/model/report.h"

namespace gcnregs::analysis {

/// What the rules know about a kernel's code.
struct Analysis {
  bool isDecoded = true; ///< If not, LLVM lacks the processor, and the graph is empty.
  FlowGraph graph;
  isa::Footprint used;
  /// The instructions that were not understood, have a stray name, or branch out of the code.
  std::vector<Step> gaps;

  // What lets most rules return at once.
  std::optional<Step> firstScratchAccess;
  bool accessesBuffers = false;
  std::int64_t highestLoadOffset = 0; ///< Of scalar loads, as far as their encoding shows.
  std::array<std::optional<Step>, 2> firstLaneMasking; ///< For waves of 32 and of 64.
  std::optional<Step> firstNarrowSpelling;
  bool namesHighLanes = false;

  [[nodiscard]] bool isExact() const { return !used.lowerBound; }
};

Analysis analyze(const Kernel& kernel, isa::DecoderPool& decoders);

/// The undefined symbol in its literal, which may have been meant as a register. Null for none.
const std::string* strayNameIn(const Step& step, const Code& code);

KernelReport reportOf(const Kernel& kernel, const Analysis& analysis);

} // namespace gcnregs::analysis
