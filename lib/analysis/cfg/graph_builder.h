#pragma once

#include "analysis/cfg/program.h"

#include <memory_resource>
#include <queue>

namespace gcnregs::analysis {

/// Grows a function's graph along the edges that its instructions encode. Blocks keep their ids
/// while it grows, and one that is entered in its middle is split.
class GraphBuilder {
public:
  GraphBuilder(Program& program, Function& function) : program(program), function(function) {}

  /// The block that starts at `offset`, if an instruction does. It is decoded by `explore`.
  std::optional<BlockId> blockAt(std::int64_t offset);
  /// The same for the place after a block, which a symbol's end may cut off.
  std::optional<BlockId> blockAfter(BlockId id);
  /// Notes why a block leads to `target`, where there is no instruction.
  void leadsNowhere(BlockId id, std::int64_t target);
  void addEdge(BlockId from, BlockId to);

  void explore();

  /// The last instruction before `offset` whose result starts where `registers` does.
  [[nodiscard]] const Instruction* lastWriteBefore(Offset offset, isa::Registers registers) const;

  /// Puts blocks and instructions in the order of their offsets. This ends the building.
  void sort();

  std::vector<BlockId> splitBlocks; ///< Those that have been cut short. Their user clears it.

private:
  using Starts = std::pmr::map<Offset, BlockId>;

  void decode(Starts::const_iterator place);
  void link(BlockId id);
  void split(BlockId head, BlockId tail);

  Program& program;
  Function& function;
  std::pmr::monotonic_buffer_resource memory;
  Starts starts{&memory};
  /// Lowest first, which mostly leaves the instructions in order.
  struct IsLater {
    bool operator()(Starts::const_iterator left, Starts::const_iterator right) const {
      return left->first > right->first;
    }
  };
  std::priority_queue<Starts::const_iterator, std::vector<Starts::const_iterator>, IsLater> pending;
};

} // namespace gcnregs::analysis
