#pragma once

#include "analysis/flow_graph.h"

#include <map>

namespace gcnregs::analysis {

enum class TargetKind : std::uint8_t { Unknown, Known, Return };

struct IndirectTarget {
  TargetKind kind = TargetKind::Unknown;
  std::int64_t offset = 0;
  llvm::SmallVector<std::int64_t, 0> candidates = {}; ///< Where some paths lead an unknown call.

  bool operator==(const IndirectTarget&) const = default;
};

/// Where the jumps and calls through registers go, by the offset of the instruction.
std::map<Offset, IndirectTarget> resolveIndirectTargets(const Kernel& kernel,
                                                        const FlowGraph& graph);

} // namespace gcnregs::analysis
