#pragma once

#include "analysis/flow_graph.h"

namespace gcnregs::analysis {

/// Follows `s_set_vgpr_msb` along the graph, and gives each instruction its real VGPR numbers.
/// Where paths with different settings meet, the higher bank counts.
void applyVgprBanks(FlowGraph& graph, isa::Decoder& decoder);

} // namespace gcnregs::analysis
