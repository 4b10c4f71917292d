#include "analysis/vgpr_banks.h"

#include "analysis/worklist.h"

#include <utility>

namespace gcnregs::analysis {
namespace {

using isa::VgprBanks;

VgprBanks higherOfEach(VgprBanks left, VgprBanks right) {
  unsigned banks = 0;
  for (const unsigned slot : {0x03U, 0x0cU, 0x30U, 0xc0U})
    banks |= std::max(left & slot, right & slot);
  return static_cast<VgprBanks>(banks);
}

VgprBanks after(const Step& step, VgprBanks banks) {
  // The immediate's high byte only records the previous setting.
  if (step.instruction->operation == isa::Operation::SetVgprBanks)
    return static_cast<VgprBanks>(step.instruction->sources[0].constant);
  return banks;
}

} // namespace

void applyVgprBanks(FlowGraph& graph, isa::Decoder& decoder) {
  // Every block starts at bank 0, which is also what holds after code that we cannot see.
  std::vector<VgprBanks> atStart(graph.blocks.size());
  Worklist pending(graph.blocks.size(), Worklist::Direction::Forward);
  pending.addAll();
  const FlowGraph::Edges edges = graph.edgesThroughCalls();
  while (const std::optional<BlockId> taken = pending.take()) {
    const BlockId id = *taken;
    const Block& block = graph.blocks[id];
    VgprBanks banks = atStart[id];
    for (const Step& step : graph.stepsOf(block))
      banks = after(step, banks);
    for (const BlockId next : edges[id]) {
      const VgprBanks joined = higherOfEach(atStart[next], banks);
      if (block.exit != Exit::UnknownCall && std::exchange(atStart[next], joined) != joined)
        pending.add(next);
    }
  }

  for (BlockId id = 0; id < graph.blocks.size(); ++id) {
    VgprBanks banks = atStart[id];
    for (unsigned index = graph.blocks[id].firstStep; index < graph.blocks[id].endStep; ++index) {
      Step& step = graph.steps[index];
      step.instruction = decoder.withBanks(step.instruction, banks);
      banks = after(step, banks);
    }
  }
}

} // namespace gcnregs::analysis
