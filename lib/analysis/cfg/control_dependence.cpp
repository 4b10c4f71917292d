// Finds the post-dominators by the method of Cooper, Harvey and Kennedy ("A Simple, Fast Dominance
// Algorithm", 2001), on the reversed graph with one more node for the end of the function. The
// blocks that a branch controls then lie on the way from each of its successors up to its own
// post-dominator.

#include "analysis/cfg/control_dependence.h"

#include "analysis/cfg/edges.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::analysis {
namespace {

constexpr unsigned kNoBlock = ~0U;

/// A depth-first search of the reversed graph, from the end of the function.
struct BackwardOrder {
  explicit BackwardOrder(const Function& function)
      : numbers(function.blocks.size() + 1, kNoBlock), leadsToEnd(function.blocks.size()) {
    postorder.reserve(function.blocks.size());
    const auto& predecessors = function.cached<Predecessors>();
    for (BlockId id = 0; id < function.blocks.size(); ++id) {
      const Block& block = function.blocks[id];
      if (block.successors.empty() || block.imprecision || block.runsOffTheEnd)
        searchFrom(id, predecessors);
    }
    // The last block of an endless loop gets an edge to the end too.
    for (BlockId id = function.blocks.size(); id-- > 0;)
      if (numbers[id] == kNoBlock)
        searchFrom(id, predecessors);
    numbers.back() = postorder.size();
  }

  void searchFrom(BlockId last, const Predecessors& predecessors) {
    leadsToEnd.set(last);
    llvm::SmallVector<std::pair<BlockId, size_t>, 32> path;
    auto enter = [&](BlockId id) {
      if (numbers[id] != kNoBlock)
        return;
      numbers[id] = 0;
      path.emplace_back(id, 0);
    };
    for (enter(last); !path.empty();) {
      const auto [id, next] = path.back();
      if (++path.back().second <= predecessors[id].size()) {
        enter(predecessors[id][next]);
      } else {
        numbers[id] = postorder.size();
        postorder.push_back(id);
        path.pop_back();
      }
    }
  }

  BlockList<BlockId> postorder;
  BlockList<unsigned> numbers; ///< Each node's place in `postorder`.
  llvm::BitVector leadsToEnd;
};

BlockList<BlockId> postDominatorsOf(const Function& function) {
  const BackwardOrder order(function);
  const BlockId end = function.blocks.size();
  BlockList<BlockId> joins(end + 1, kNoBlock);
  joins[end] = end;
  auto commonOf = [&](BlockId left, BlockId right) {
    while (left != right) {
      BlockId& lower = order.numbers[left] < order.numbers[right] ? left : right;
      lower = joins[lower];
    }
    return left;
  };
  for (bool hasChanged = true; std::exchange(hasChanged, false);) {
    for (const BlockId id : llvm::reverse(order.postorder)) {
      BlockId join = order.leadsToEnd[id] ? end : kNoBlock;
      for (const BlockId next : function.blocks[id].successors)
        if (joins[next] != kNoBlock)
          join = join == kNoBlock ? next : commonOf(join, next);
      hasChanged |= std::exchange(joins[id], join) != join;
    }
  }
  return joins;
}

} // namespace

ControlDependence::ControlDependence(const Function& function)
    : function(function), joins(postDominatorsOf(function)), controllers(function.blocks.size()) {
  forEachEdge(function, [&](BlockId from, BlockId to) {
    for (BlockId id = to; id != joins[from]; id = joins[id])
      controllers[id].push_back(from);
  });
}

llvm::SmallVector<BlockId>
ControlDependence::blocksBeforeJoinOf(BlockId id, std::optional<BlockId> side) const {
  llvm::SmallVector<BlockId> found;
  llvm::BitVector isFound(joins.size());
  isFound.set(joins[id]);
  isFound[id] = side.has_value();
  auto add = [&](BlockId next) {
    if (!isFound[next])
      found.push_back(next);
    isFound.set(next);
  };
  for (const BlockId next : function.blocks[id].successors)
    if (side.value_or(next) == next)
      add(next);
  for (size_t done = 0; done < found.size();)
    std::ranges::for_each(function.blocks[found[done++]].successors, add);
  return found;
}

} // namespace gcnregs::analysis
