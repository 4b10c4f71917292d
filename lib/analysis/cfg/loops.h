#pragma once

#include "analysis/cfg/function.h"

namespace gcnregs::analysis {

/// An analysis: the loops of a function's graph, wherever their blocks lie in the text. A loop is
/// named by its header, the block by which it is first entered. Loops with one header count as one.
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
  /// Whether each round of the loop passes through the block.
  [[nodiscard]] bool isInEveryRound(BlockId header, BlockId id) const;
  /// The last block of the loop, in the text, that branches backward within the loop.
  [[nodiscard]] BlockId closingBlockOf(BlockId header) const;

  std::vector<BlockId> headers; ///< In the order of the text.

private:
  struct Node {
    unsigned depth = 0;
    unsigned position = 0; ///< The block's place in `order`.
    unsigned size = 1;     ///< For a header, the number of blocks in its loop.
  };

  const Function& function;
  std::vector<Node> nodes;    ///< By block. It is empty if no edge leads backward.
  std::vector<BlockId> order; ///< All blocks, so that those of each loop stand together.
};

} // namespace gcnregs::analysis
