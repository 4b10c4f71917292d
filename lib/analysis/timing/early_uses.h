#pragma once

// Finds the instructions that come too early for a memory operation, because no wait has shown that
// the operation has finished. Each operation is followed along each path, into callees and back,
// until a wait retires it or such an instruction is met.

#include "analysis/timing/in_flight.h"

namespace gcnregs::analysis {

/// An instruction that is the first on its path to need what an operation in flight keeps busy.
struct EarlyUse {
  Site origin;
  isa::Queue queue = isa::Queue::Loads;
  Site use;
  isa::Registers registers; ///< The registers in conflict.
  bool isWrite = false;
  /// The number of younger operations in the queue at the use, on the path that has the fewest. A
  /// wait before the use may have at most this count.
  unsigned age = 0;
  /// `wait` is the last wait on the path that could be tightened to cover the use, or null.
  /// `ageAtWait` is the count that this wait would need.
  const Instruction* wait = nullptr;
  unsigned ageAtWait = 0;
  /// An estimate of the cycles from the operation to the use, on the shortest path. A barrier
  /// counts as very many cycles.
  unsigned cycles = 0;
  /// True if every path from the operation meets an early use, or if every path to this use comes
  /// from the operation.
  bool isCertain = false;
  bool hasExecChanged = false;
};

/// A memory operation that is still in flight at some place on a path, with what has happened since
/// it was issued.
struct PendingOperation {
  Site origin;
  isa::Queue queue = isa::Queue::Loads;
  unsigned age = 0;
  unsigned cycles = 0;
  bool hasExecChanged = false;
  /// True if no other path has joined the path from the operation to this place.
  bool isOnlyWay = true;
};

struct Trace {
  std::vector<EarlyUse> uses;
  /// The operations that are still in flight when the function returns.
  std::vector<PendingOperation> escapes;
};

/// Follows an operation from the instruction after `start`. Adds to `trace` the operation's early
/// uses, and the operation itself if it is still in flight at a return.
void follow(const PendingOperation& operation, Site start, Trace& trace);

/// The early uses of the operations that a function issues, and of the operations that its callees
/// leave in flight.
std::span<const EarlyUse> earlyUsesOf(const Function& function);

} // namespace gcnregs::analysis
