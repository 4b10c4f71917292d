#include "analysis/dataflow/value_history.h"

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

bool isMentioned(const Analysis& analysis, isa::Registers reg) {
  return std::ranges::any_of(analysis.functions, [&](const Function* function) {
    return !function->cached<Mentions>().bySlot[Slots(*function->hardware).of(reg)].empty();
  });
}

ValueHistory::ValueHistory(const Analysis& analysis) {
  for (const Function* function : analysis.functions)
    for (const BlockId id : function->calls)
      for (const Function* callee : function->blocks[id].callees)
        callers[callee].emplace_back(function, id);
}

ValueHistory::Sites ValueHistory::lastWrites(Point point, isa::Registers reg, size_t most) const {
  return search(point, reg, Direction::Backward, Touch::Written, Touch::None, most);
}

Site ValueHistory::lastWrite(Point point, isa::Registers reg) const {
  const Sites writes = lastWrites(point, reg, 1);
  return writes.empty() ? Site() : writes.front();
}

Site ValueHistory::nextRead(Point point, isa::Registers reg) const {
  if (const Site read = nextReadOfLanesOn(point, reg); read.instruction != nullptr)
    return read;
  const Sites reads = search(point, reg, Direction::Forward, Touch::Read, Touch::None, 1);
  return reads.empty() ? Site() : reads.front();
}

Site ValueHistory::nextReadOfLanesOn(Point point, isa::Registers reg) const {
  const Sites reads = search(point, reg, Direction::Forward, Touch::Read, Touch::Written, 1);
  return reads.empty() ? Site() : reads.front();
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

ValueHistory::Sites ValueHistory::search(Point point, isa::Registers reg, Direction direction,
                                         Touch wanted, Touch ending, size_t most) const {
  using Mention = Mentions::Mention;
  const bool isForward = direction == Direction::Forward;
  const unsigned slot = Slots(*point.site.function->hardware).of(reg);
  Sites found;
  std::deque<Node> pending{{point.site.function, point.site.block()}};
  llvm::DenseSet<Node> seen;
  for (bool isFirst = true; !pending.empty() && found.size() < most;
       isFirst = false, pending.pop_front()) {
    const auto [function, id] = pending.front();
    const Instructions instructions = function->instructionsOf(function->blocks[id]);
    std::array bounds{instructions.data(), instructions.data() + instructions.size()};
    if (isFirst)
      bounds.at(isForward ? 0 : 1) = point.site.instruction + (point.isAfter ? 1 : 0);
    const std::vector<Mention>& all = function->cached<Mentions>().bySlot[slot];
    const std::span<const Mention> own(
        std::ranges::lower_bound(all, bounds[0], {}, &Mention::instruction),
        std::ranges::lower_bound(all, bounds[1], {}, &Mention::instruction));
    bool ends = false;
    for (size_t index = 0; index < own.size() && !ends; ++index) {
      const Mention& mention = own[isForward ? index : own.size() - 1 - index];
      if (hasAnyOf(mention.touch, wanted))
        found.push_back({function, mention.instruction});
      ends = hasAnyOf(mention.touch, wanted) || hasAnyOf(mention.touch, ending);
    }
    if (!ends)
      llvm::copy_if(isForward ? after(pending.front()) : before(pending.front()),
                    std::back_inserter(pending),
                    [&](Node next) { return seen.insert(next).second; });
  }
  return found;
}

} // namespace gcnregs::analysis
