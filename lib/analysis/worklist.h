#pragma once

#include "analysis/flow_graph.h"

#include <llvm/ADT/BitVector.h>

namespace gcnregs::analysis {

/// The blocks that a data-flow pass has yet to visit. It sweeps through the code in one direction
/// and then starts again, so most blocks are visited after all that flows into them.
class Worklist {
public:
  enum class Direction : std::uint8_t { Forward, Backward };

  Worklist(size_t blocks, Direction direction)
      : pending(blocks), isForward(direction == Direction::Forward) {}

  void add(BlockId id) { pending.set(placeOf(id)); }
  void addAll() { pending.set(); }

  std::optional<BlockId> take() {
    cursor = pending.find_next(cursor);
    if (cursor < 0)
      cursor = pending.find_first();
    if (cursor < 0)
      return std::nullopt;
    pending.reset(cursor);
    return placeOf(cursor);
  }

private:
  [[nodiscard]] unsigned placeOf(unsigned id) const {
    return isForward ? id : pending.size() - 1 - id;
  }

  llvm::BitVector pending;
  bool isForward;
  int cursor = -1;
};

} // namespace gcnregs::analysis
