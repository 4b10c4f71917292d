// Havlak's way to find loops ("Nesting of Reducible and Irreducible Loops", 1997). Inner loops are
// found first, and each is then merged into its header, so that no block is walked twice.

#include "analysis/cfg/loops.h"

#include <llvm/ADT/STLExtras.h>

#include <numeric>

namespace gcnregs::analysis {
namespace {

/// A depth-first search of a function's blocks.
struct SpanningTree {
  explicit SpanningTree(const Function& function)
      : number(function.blocks.size(), kUnseen), end(function.blocks.size()) {
    for (const BlockId root : llvm::concat<const BlockId>(function.entries, function.presumed)) {
      std::vector<std::pair<BlockId, size_t>> path;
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
  std::vector<BlockId> preorder;
  std::vector<unsigned> number;
  std::vector<unsigned> end; ///< The number that follows those of a block's descendants.
};

} // namespace

LoopDepths::LoopDepths(const Function& function) : vector(function.blocks.size()) {
  const SpanningTree tree(function);
  const auto& predecessors = function.cached<Predecessors>();
  std::vector<BlockId> header(size()); // Of the loop around a block, or the block itself.
  std::iota(header.begin(), header.end(), 0);
  std::vector<BlockId> merged = header;
  auto outermost = [&](BlockId id) {
    while (merged[id] != id)
      id = merged[id] = merged[merged[id]];
    return id;
  };
  for (const BlockId top : llvm::reverse(tree.preorder)) {
    llvm::SmallVector<BlockId, 2> pending(predecessors[top]);
    while (!pending.empty()) {
      const BlockId id = outermost(pending.pop_back_val());
      if (!tree.isAncestor(top, id))
        continue;
      (*this)[top] = 1;
      if (id != top) {
        header[id] = merged[id] = top;
        llvm::append_range(pending, predecessors[id]);
      }
    }
  }
  for (const BlockId id : tree.preorder)
    (*this)[id] += header[id] == id ? 0 : (*this)[header[id]];
}

} // namespace gcnregs::analysis
