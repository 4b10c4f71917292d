#include "analysis/value_history.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include <deque>

namespace gcnregs::analysis {
namespace {

bool hasAnyOf(Touch touch, Touch bits) {
  return (static_cast<unsigned>(touch) & static_cast<unsigned>(bits)) != 0;
}

/// An analysis: the blocks that return.
struct ReturningBlocks : std::vector<BlockId> {
  explicit ReturningBlocks(const Function& function) {
    for (BlockId id = 0; id < function.blocks.size(); ++id)
      if (function.blocks[id].returns)
        push_back(id);
  }
};

} // namespace

Mentions::Mentions(const Function& function) : bySlot(Slots(*function.hardware).size()) {
  const Slots slots(*function.hardware);
  auto add = [&](const Instruction& instruction, isa::Registers registers, Touch touch) {
    for (std::vector<Mention>& list :
         std::span(bySlot).subspan(slots.of(registers), registers.count)) {
      if (list.empty() || list.back().instruction != &instruction)
        list.push_back({&instruction});
      list.back().touch = static_cast<Touch>(static_cast<unsigned>(list.back().touch) |
                                             static_cast<unsigned>(touch));
    }
  };
  for (const Instruction& instruction : function.instructions) {
    for (const isa::Operand operand : instruction.operands())
      add(instruction, operand.registers, operand.writes() ? Touch::Written : Touch::None);
    for (const isa::Operand operand : instruction.reads())
      add(instruction, operand.accessed(), Touch::Read);
  }
}

ValueHistory::ValueHistory(const Analysis& analysis, const Peak& peak) : peak(peak) {
  for (const Function* function : analysis.functions)
    for (const BlockId id : function->calls)
      for (const Function* callee : function->blocks[id].callees)
        callers[callee].emplace_back(function, id);
}

const Instruction* ValueHistory::lastWrite(unsigned slot) const {
  return search(slot, Direction::Backward, Touch::Written, Touch::None);
}

const Instruction* ValueHistory::nextRead(unsigned slot) const {
  const Instruction* read = search(slot, Direction::Forward, Touch::Read, Touch::Written);
  // If every path overwrites it first, it is lanes that are off which hold it.
  return read != nullptr ? read : search(slot, Direction::Forward, Touch::Read, Touch::None);
}

llvm::SmallVector<ValueHistory::Node, 4> ValueHistory::after(Node node) const {
  llvm::SmallVector<Node, 4> nodes;
  auto addSuccessors = [&](Node from) {
    for (const BlockId next : from.first->blocks[from.second].successors)
      nodes.emplace_back(from.first, next);
  };
  const Block& block = node.first->blocks[node.second];
  for (const Function* callee : block.callees)
    nodes.emplace_back(callee, callee->entries.front());
  if (block.callees.empty() || block.gap)
    addSuccessors(node);
  if (const auto found = callers.find(node.first); block.returns && found != callers.end())
    std::ranges::for_each(found->second, addSuccessors);
  return nodes;
}

llvm::SmallVector<ValueHistory::Node, 4> ValueHistory::before(Node node) const {
  const auto [function, id] = node;
  llvm::SmallVector<Node, 4> nodes;
  for (const BlockId earlier : function->cached<Predecessors>()[id]) {
    const Block& block = function->blocks[earlier];
    for (const Function* callee : block.callees)
      for (const BlockId last : callee->cached<ReturningBlocks>())
        nodes.emplace_back(callee, last);
    if (block.callees.empty() || block.gap)
      nodes.emplace_back(function, earlier);
  }
  if (const auto found = callers.find(function);
      found != callers.end() && id == function->entries.front())
    llvm::append_range(nodes, found->second);
  return nodes;
}

const Instruction* ValueHistory::search(unsigned slot, Direction direction, Touch wanted,
                                        Touch ending) const {
  using Mention = Mentions::Mention;
  const bool isForward = direction == Direction::Forward;
  const std::vector<Block>& blocks = peak.function->blocks;
  const auto start =
      std::ranges::upper_bound(blocks, peak.function->indexOf(*peak.instruction), {}, &Block::end);
  std::deque<Node> pending{{peak.function, static_cast<BlockId>(start - blocks.begin())}};
  llvm::DenseSet<Node> seen;
  for (bool isFirst = true; !pending.empty(); isFirst = false, pending.pop_front()) {
    const auto [function, id] = pending.front();
    const Instructions instructions = function->instructionsOf(function->blocks[id]);
    std::array bounds{instructions.data(), instructions.data() + instructions.size()};
    if (isFirst)
      bounds.at(isForward ? 0 : 1) = peak.instruction + (peak.isAfter ? 1 : 0);
    const std::vector<Mention>& all = function->cached<Mentions>().bySlot[slot];
    const std::span<const Mention> own(
        std::ranges::lower_bound(all, bounds[0], {}, &Mention::instruction),
        std::ranges::lower_bound(all, bounds[1], {}, &Mention::instruction));
    bool ends = false;
    for (size_t index = 0; index < own.size() && !ends; ++index) {
      const Mention& mention = own[isForward ? index : own.size() - 1 - index];
      if (hasAnyOf(mention.touch, wanted))
        return mention.instruction;
      ends = hasAnyOf(mention.touch, ending);
    }
    if (!ends)
      llvm::copy_if(isForward ? after(pending.front()) : before(pending.front()),
                    std::back_inserter(pending),
                    [&](Node next) { return seen.insert(next).second; });
  }
  return nullptr;
}

} // namespace gcnregs::analysis
