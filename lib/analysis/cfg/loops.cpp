// Finds loops by Havlak's method ("Nesting of Reducible and Irreducible Loops", 1997). A
// depth-first search numbers the blocks, and a block is a loop header if one of its descendants has
// an edge back to it. Inner loops are found first, and each is then merged into its header by
// union-find, so that no block is walked twice.

#include "analysis/cfg/loops.h"

#include "analysis/cfg/edges.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include <numeric>

namespace gcnregs::analysis {
namespace {

/// A depth-first search of a function's blocks.
struct SpanningTree {
  explicit SpanningTree(const Function& function)
      : number(function.blocks.size(), kUnseen), end(function.blocks.size()) {
    preorder.reserve(function.blocks.size());
    for (const BlockId root : llvm::concat<const BlockId>(function.entries, function.presumed)) {
      llvm::SmallVector<std::pair<BlockId, size_t>, 32> path;
      auto enter = [&](BlockId id) {
        if (number[id] != kUnseen)
          return;
        number[id] = static_cast<unsigned>(preorder.size());
        preorder.push_back(id);
        path.emplace_back(id, 0);
      };
      for (enter(root); !path.empty();) {
        const auto [id, next] = path.back();
        if (++path.back().second <= function.blocks[id].successors.size()) {
          enter(function.blocks[id].successors[next]);
        } else {
          end[id] = static_cast<unsigned>(preorder.size());
          path.pop_back();
        }
      }
    }
  }

  [[nodiscard]] bool isAncestor(BlockId above, BlockId below) const {
    return number[above] <= number[below] && number[below] < end[above];
  }

  static constexpr unsigned kUnseen = ~0U;
  BlockList<BlockId> preorder;
  BlockList<unsigned> number;
  /// For each block, one more than the highest preorder number among the block and its descendants.
  BlockList<unsigned> end;
};

bool hasBackwardEdge(const Function& function) {
  for (BlockId id = 0; id < function.blocks.size(); ++id)
    if (llvm::any_of(function.blocks[id].successors, [&](BlockId next) { return next <= id; }))
      return true;
  return false;
}

} // namespace

Loops::Loops(const Function& function) : function(function) {
  if (!hasBackwardEdge(function))
    return;
  nodes.resize(function.blocks.size());
  const SpanningTree tree(function);
  const auto& predecessors = function.cached<Predecessors>();
  // For each block, the header of the loop around it, or the block itself if there is no such loop.
  BlockList<BlockId> header(nodes.size());
  std::iota(header.begin(), header.end(), 0);
  BlockList<BlockId> merged = header;
  auto outermost = [&](BlockId id) {
    while (merged[id] != id)
      id = merged[id] = merged[merged[id]];
    return id;
  };
  for (const BlockId top : llvm::reverse(tree.preorder)) {
    llvm::SmallVector<BlockId, 16> pending(predecessors[top].begin(), predecessors[top].end());
    while (!pending.empty()) {
      const BlockId id = outermost(pending.pop_back_val());
      if (!tree.isAncestor(top, id))
        continue;
      nodes[top].depth = 1;
      if (id != top) {
        header[id] = merged[id] = top;
        nodes[top].size += nodes[id].size;
        llvm::append_range(pending, predecessors[id]);
      }
    }
  }
  for (BlockId id = 0; id < nodes.size(); ++id)
    if (nodes[id].depth != 0)
      headers.push_back(id);

  // Lay the blocks out in `order`. A header precedes the blocks of its loop in the preorder, so the
  // header's position is known by the time those blocks are placed after it.
  order.resize(nodes.size());
  BlockList<unsigned> nextInLoop(nodes.size());
  unsigned nextOutside = 0;
  for (const BlockId id : tree.preorder) {
    Node& node = nodes[id];
    unsigned& next = header[id] == id ? nextOutside : nextInLoop[header[id]];
    node.position = std::exchange(next, next + node.size);
    node.depth += header[id] == id ? 0 : nodes[header[id]].depth;
    nextInLoop[id] = node.position + 1;
    order[node.position] = id;
  }
}

bool Loops::isExit(BlockId header, BlockId id) const {
  return llvm::any_of(function.blocks[id].successors,
                      [&](BlockId next) { return !contains(header, next); });
}

bool Loops::isInEveryRound(BlockId header, BlockId id) const {
  if (id == header)
    return true;
  llvm::DenseSet<BlockId> seen{id};
  llvm::SmallVector<BlockId> pending{header};
  while (!pending.empty()) {
    for (const BlockId next : function.blocks[pending.pop_back_val()].successors) {
      if (next == header)
        return false;
      if (contains(header, next) && seen.insert(next).second)
        pending.push_back(next);
    }
  }
  return true;
}

BlockId Loops::closingBlockOf(BlockId header) const {
  BlockId closing = 0;
  for (const BlockId id : blocksOf(header))
    for (const BlockId next : function.blocks[id].successors)
      if (next <= id && contains(header, next))
        closing = std::max(closing, id);
  return closing;
}

} // namespace gcnregs::analysis
