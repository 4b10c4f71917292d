#pragma once

#include "isa/decoder.h"
#include "model/kernel.h"

#include <llvm/ADT/SmallVector.h>

#include <optional>
#include <span>
#include <vector>

namespace gcnregs::analysis {

/// An instruction at its place.
struct Step {
  Offset offset = 0;
  const isa::Instruction* instruction = nullptr;

  [[nodiscard]] Offset end() const { return offset + instruction->size; }
};

using BlockId = unsigned;

/// How control leaves a block.
enum class Exit : std::uint8_t {
  Onward,      ///< Only to its successors, if any.
  Call,        ///< To `callee`, and from there to its successor.
  UnknownCall, ///< To code that was not found, and from there to its successor.
  Return,
  UnknownJump,
  OffTheEnd, ///< To its successors, or on into something that is not code.
  Lost,      ///< Through a word that was not understood, or a branch out of the code.
};

struct Block {
  unsigned firstStep = 0;
  unsigned endStep = 0;
  Exit exit = Exit::Onward;
  BlockId callee = 0;
  llvm::SmallVector<BlockId, 2> successors; ///< Within the function; a call leads past itself.
};

/// The code that a kernel can reach, its callees included.
struct FlowGraph {
  std::vector<Step> steps; ///< In order of their offsets.
  std::vector<Block> blocks;
  llvm::SmallVector<BlockId, 2> entries;
  /// Blocks that no known edge reaches, counted because an unknown jump may land on them.
  std::vector<BlockId> presumed;

  [[nodiscard]] std::span<const Step> stepsOf(const Block& block) const {
    return std::span(steps).subspan(block.firstStep, block.endStep - block.firstStep);
  }
  [[nodiscard]] const Step& lastStepOf(const Block& block) const {
    return steps[block.endStep - 1];
  }

  /// The blocks of the function that starts at `entry`, and with `withCallees` of all it calls.
  [[nodiscard]] std::vector<BlockId> blocksFrom(BlockId entry, bool withCallees) const;

  using Edges = std::vector<llvm::SmallVector<BlockId, 2>>;

  /// For each block, where control goes next: into callees, and from their returns to the callers.
  [[nodiscard]] Edges edgesThroughCalls() const;
  [[nodiscard]] static Edges reversed(const Edges& edges);
};

/// Follows control flow from the kernel's entries.
FlowGraph buildFlowGraph(const Kernel& kernel, isa::Decoder& decoder);

} // namespace gcnregs::analysis
