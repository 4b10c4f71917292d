#pragma once

// `GraphBuilder` decodes code into basic blocks and connects them by their direct branches.
// `FunctionBuilder` adds the edges that go through registers.

#include "analysis/cfg/program.h"

#include <memory_resource>
#include <queue>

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
  using Starts = std::pmr::map<Offset, BlockId>;

  void decode(Starts::const_iterator place);
  void link(BlockId id);
  void split(BlockId head, BlockId tail);

  Program& program;
  Function& function;
  std::pmr::monotonic_buffer_resource memory;
  Starts starts{&memory};
  /// Makes `pending` yield the block with the lowest offset first, so that instructions are mostly
  /// decoded in the order of the text and seldom need sorting.
  struct IsLater {
    bool operator()(Starts::const_iterator left, Starts::const_iterator right) const {
      return left->first > right->first;
    }
  };
  std::priority_queue<Starts::const_iterator, llvm::SmallVector<Starts::const_iterator, 16>,
                      IsLater>
      pending;
};

} // namespace gcnregs::analysis
