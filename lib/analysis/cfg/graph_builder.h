#pragma once

// `GraphBuilder` decodes code into basic blocks and connects them by their direct branches.
// `FunctionBuilder` adds the edges that go through registers.

#include "analysis/cfg/program.h"

namespace gcnregs::analysis {

/// Grows a function's graph along the edges that its instructions encode. Blocks keep their ids
/// while the graph grows. A block is split in two when a branch to its middle is found.
class GraphBuilder {
public:
  GraphBuilder(Program& program, Function& function) : program(program), function(function) {}

  /// Returns the block that starts at `offset`, and creates it if needed. The result is empty if no
  /// instruction starts there. A new block is decoded by the next call of `explore`.
  std::optional<BlockId> blockAt(std::int64_t offset);
  /// Like `blockAt`, for the offset just after the block `id`. The result is also empty if the
  /// block ends its symbol and the symbol does not fall through to the next.
  std::optional<BlockId> blockAfter(BlockId id);
  /// Records that a block leads to `target`, where there is no instruction. The block either runs
  /// off the end of the code, or branches to a place outside the code.
  void leadsNowhere(BlockId id, std::int64_t target);
  void addEdge(BlockId from, BlockId to);

  void explore();

  /// The last instruction in the text before `offset` whose result starts at the first register of
  /// `registers`, or null if there is none.
  [[nodiscard]] const Instruction* lastWriteBefore(Offset offset, isa::Registers registers) const;

  /// Puts blocks and instructions in the order of their offsets. This ends the building.
  void sort();

  /// The blocks that a split has cut short. The caller clears the list once it has dealt with them.
  std::vector<BlockId> splitBlocks;

private:
  struct Start {
    Offset offset = 0;
    BlockId id = 0;
  };

  /// The index in `starts` of the first block that starts after `offset`.
  [[nodiscard]] size_t firstStartAfter(Offset offset) const;
  void decode(size_t index);
  void link(BlockId id);
  void split(BlockId head, BlockId tail);

  Program& program;
  Function& function;
  /// All blocks, in the order of their offsets. Code is mostly decoded in that order, so a new
  /// block moves only a few others. If 100,000 blocks were found in reverse order, the moves would
  /// take about a second, which is the price for being faster than a tree on real code.
  llvm::SmallVector<Start, 128> starts;
  size_t pendingCount = 0; ///< How many blocks have not been decoded yet.
  size_t firstPending = 0; ///< None of them comes before this index in `starts`.
};

} // namespace gcnregs::analysis
