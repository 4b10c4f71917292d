// Answers the questions about a graph's edges that need no state per path, by plain traversals of
// the blocks' successor lists. Code outside analysis/cfg and analysis/dataflow calls these
// functions, and never follows an edge itself.

#include "analysis/cfg/edges.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace gcnregs::analysis {

Predecessors::Predecessors(const Function& function) : vector(function.blocks.size()) {
  for (BlockId id = 0; id < function.blocks.size(); ++id)
    for (const BlockId next : function.blocks[id].successors)
      (*this)[next].push_back(id);
}

SureBlocks::SureBlocks(const Function& function)
    : BitVector(function.blocks.size(), function.presumed.empty()) {
  if (function.presumed.empty())
    return;
  for (const BlockId id : function.entries)
    set(id);
  markReachable(function, Direction::Forward, *this);
}

Stretches::Stretches(const Function& function) : SmallVector(function.blocks.size()) {
  for (BlockId end = size(); end != 0;) {
    Stretch stretch{end - 1, end - 1};
    for (BlockId id = end; id-- > stretch.first;)
      for (const BlockId next : function.blocks[id].successors)
        stretch.first = std::min(stretch.first, next);
    std::fill(begin() + stretch.first, begin() + end, stretch);
    end = stretch.first;
  }
}

void markReachable(const Function& function, Direction direction, llvm::BitVector& marked) {
  llvm::SmallVector<BlockId> pending(marked.set_bits());
  while (!pending.empty()) {
    const BlockId id = pending.pop_back_val();
    for (const BlockId next : direction == Direction::Forward
                                  ? llvm::ArrayRef(function.blocks[id].successors)
                                  : llvm::ArrayRef(function.cached<Predecessors>()[id]))
      if (!marked[next]) {
        marked.set(next);
        pending.push_back(next);
      }
  }
}

bool anyReachable(Site from, llvm::function_ref<bool(const Instruction&)> matches) {
  const Function& function = *from.function;
  const Block& own = function.blocks[from.block()];
  llvm::BitVector later(function.blocks.size());
  for (const BlockId next : own.successors)
    later.set(next);
  markReachable(function, Direction::Forward, later);
  return llvm::any_of(function.instructionsOf(own).subspan(from.index() + 1 - own.first),
                      matches) ||
         llvm::any_of(later.set_bits(), [&](BlockId id) {
           return llvm::any_of(function.instructionsOf(function.blocks[id]), matches);
         });
}

void forEachEdge(const Function& function,
                 llvm::function_ref<void(BlockId from, BlockId to)> visit) {
  for (BlockId id = 0; id < function.blocks.size(); ++id)
    for (const BlockId next : function.blocks[id].successors)
      visit(id, next);
}

bool hasOneWayIn(const Function& function, BlockId id) {
  return function.cached<Predecessors>()[id].size() + llvm::count(function.entries, id) == 1;
}

std::optional<std::int64_t> soleTargetOf(const Function& function, const Block& block) {
  using enum isa::Flow;
  const Instruction& last = function.lastOf(block);
  if (llvm::is_contained({Branch, ConditionalBranch, Call}, last.flow()))
    return last.target();
  if (block.callees.size() == 1)
    return block.callees.front()->key.entry;
  if (last.flow() == IndirectJump && block.successors.size() == 1)
    return function.blocks[block.successors.front()].start;
  return std::nullopt;
}

Exits exitsOf(const Function& function, const Block& block) {
  const Instruction& last = function.lastOf(block);
  Exits exits;
  if (last.flow() != isa::Flow::ConditionalBranch) {
    if (block.successors.size() == 1)
      exits.next = block.successors.front();
    return exits;
  }
  for (const BlockId id : block.successors) {
    if (function.blocks[id].start == last.end())
      exits.next = id;
    if (function.blocks[id].start == last.target())
      exits.taken = id;
  }
  return exits;
}

// All edges of a region lead forward, so the paths have met once only one block is left to visit.
std::optional<BranchRegion> regionOf(const Function& function, BlockId branch) {
  BranchRegion region;
  std::set<BlockId> frontier{branch};
  do {
    const BlockId id = frontier.extract(frontier.begin()).value();
    const Block& block = function.blocks[id];
    if (block.isCall || block.returns || block.imprecision || block.runsOffTheEnd ||
        block.successors.empty() || std::ranges::min(block.successors) <= id)
      return std::nullopt;
    if (id != branch)
      region.blocks.push_back(id);
    frontier.insert(block.successors.begin(), block.successors.end());
  } while (frontier.size() > 1);
  region.join = *frontier.begin();
  return region;
}

} // namespace gcnregs::analysis
