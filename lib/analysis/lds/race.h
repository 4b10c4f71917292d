#pragma once

// A race in LDS: two accesses to one byte that nothing orders, of which at least one writes.

#include "isa/lds_access.h"

#include <optional>

namespace gcnregs::analysis {

/// One of the two accesses of a race.
struct RacingAccess {
  const isa::Instruction* instruction = nullptr;
  unsigned wave = 0;
  bool writes = false;
  isa::Queue queue = isa::Queue::Lds;
  /// Whether the wave has signalled a barrier, and has yet to wait at it.
  bool isInsideBarrier = false;
  unsigned visit = 0; ///< The access's block, as an index in the path that the wave has taken.
};

/// The wait that would let the first access of a race finish in time.
struct MissingWait {
  /// The wait has to come before this instruction of the first access's wave: a barrier's signal,
  /// or the second access if both are of one wave.
  const isa::Instruction* before = nullptr;
  unsigned count = 0;
  /// An existing wait that would do if its count were `countThere`, or null.
  const isa::Instruction* shortWait = nullptr;
  unsigned countThere = 0;

  /// The instruction at which the code has to change.
  [[nodiscard]] const isa::Instruction* place() const {
    return shortWait != nullptr ? shortWait : before;
  }
};

struct Race {
  RacingAccess first; ///< The access that would come first if all waves ran in step.
  RacingAccess second;
  /// Some of the bytes that both touch: those of one lane of each.
  std::uint32_t firstByte = 0;
  std::uint32_t lastByte = 0;
  /// Set if a wait alone would order the two. Otherwise a barrier is missing.
  std::optional<MissingWait> wait = {};
  /// The number of instructions by which one of the waves has to lag for the order to change.
  unsigned lag = 0;
};

} // namespace gcnregs::analysis
