#pragma once

// Tells which branches decide whether a block runs, and where the paths of a branch meet again.

#include "analysis/cfg/function.h"

namespace gcnregs::analysis {

class ControlDependence {
public:
  explicit ControlDependence(const Function& function);

  /// The first block that all paths from the end of a block pass, which is its immediate
  /// post-dominator. The result is empty if the paths never meet.
  [[nodiscard]] std::optional<BlockId> joinOf(BlockId id) const {
    return joins[id] != function.blocks.size() ? std::optional(joins[id]) : std::nullopt;
  }
  /// The blocks whose branches have one side that surely leads to this block, and one that need
  /// not.
  [[nodiscard]] std::span<const BlockId> controllersOf(BlockId id) const { return controllers[id]; }
  /// The blocks that may run between the end of a block and its join. With a `side`, they are only
  /// those that may run if the block is left for that successor, and before the block runs again.
  [[nodiscard]] llvm::SmallVector<BlockId>
  blocksBeforeJoinOf(BlockId id, std::optional<BlockId> side = {}) const;

private:
  const Function& function;
  BlockList<BlockId> joins; ///< The number of blocks stands for the end of the function.
  BlockList<llvm::SmallVector<BlockId, 4>> controllers;
};

} // namespace gcnregs::analysis
