#include "analysis/vgpr_banks.h"

#include <set>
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

/// For each block that returns, the blocks that it may return to.
std::multimap<BlockId, BlockId> returnEdges(const FlowGraph& graph) {
  std::map<BlockId, std::vector<BlockId>> sitesByCallee;
  for (const Block& block : graph.blocks)
    if (block.exit == Exit::Call && !block.successors.empty())
      sitesByCallee[block.callee].push_back(block.successors.front());
  std::multimap<BlockId, BlockId> edges;
  for (const auto& [callee, sites] : sitesByCallee)
    for (const BlockId id : graph.blocksFrom(callee, false))
      if (graph.blocks[id].exit == Exit::Return)
        for (const BlockId site : sites)
          edges.emplace(id, site);
  return edges;
}

} // namespace

void applyVgprBanks(FlowGraph& graph, isa::Decoder& decoder) {
  // Every block starts at bank 0, which is also what holds after code that we cannot see.
  std::vector<VgprBanks> atStart(graph.blocks.size());
  std::set<BlockId> pending;
  for (BlockId id = 0; id < graph.blocks.size(); ++id)
    pending.insert(pending.end(), id);
  const std::multimap<BlockId, BlockId> returns = returnEdges(graph);

  while (!pending.empty()) {
    const BlockId id = pending.extract(pending.begin()).value();
    const Block& block = graph.blocks[id];
    VgprBanks banks = atStart[id];
    for (const Step& step : graph.stepsOf(block))
      banks = after(step, banks);
    auto flowInto = [&](BlockId next) {
      const VgprBanks joined = higherOfEach(atStart[next], banks);
      if (std::exchange(atStart[next], joined) != joined)
        pending.insert(next);
    };
    if (block.exit == Exit::Call)
      flowInto(block.callee);
    else if (block.exit != Exit::UnknownCall)
      std::ranges::for_each(block.successors, flowInto);
    for (auto [edge, end] = returns.equal_range(id); edge != end; ++edge)
      flowInto(edge->second);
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
