#pragma once

// Finds the loops of a function and how they nest.

#include "analysis/cfg/function.h"

namespace gcnregs::analysis {

/// The loops of a function's graph, wherever their blocks lie in the text. A loop is named by its
/// header, the block by which it is first entered. Loops that share a header count as one loop. Get
/// the result with `Function::cached`.
class Loops {
public:
  explicit Loops(const Function& function);

  /// The number of loops around a block.
  [[nodiscard]] unsigned depthOf(BlockId id) const { return nodes.empty() ? 0 : nodes[id].depth; }
  /// The blocks of a loop, with those of the loops inside it. The header is the first.
  [[nodiscard]] std::span<const BlockId> blocksOf(BlockId header) const {
    return std::span(order).subspan(nodes[header].position, nodes[header].size);
  }
  [[nodiscard]] bool contains(BlockId header, BlockId id) const {
    return nodes[id].position - nodes[header].position < nodes[header].size;
  }
  /// Whether a block of the loop has an edge that leaves the loop.
  [[nodiscard]] bool isExit(BlockId header, BlockId id) const;
  /// Whether every iteration of the loop with this header passes through the block `id`.
  [[nodiscard]] bool isInEveryRound(BlockId header, BlockId id) const;
  /// The last block of the loop, in the text, that branches backward within the loop.
  [[nodiscard]] BlockId closingBlockOf(BlockId header) const;

  llvm::SmallVector<BlockId, 8> headers; ///< In the order of the text.

private:
  struct Node {
    unsigned depth = 0;
    unsigned position = 0; ///< The block's place in `order`.
    unsigned size = 1;     ///< For a header, the number of blocks in its loop.
  };

  const Function& function;
  /// One node for each block. The vector is empty if no edge leads backward, so that there is no
  /// loop.
  BlockList<Node> nodes;
  BlockList<BlockId> order; ///< All blocks, ordered so that the blocks of each loop are adjacent.
};

} // namespace gcnregs::analysis
