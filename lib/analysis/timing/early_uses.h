#pragma once

// Follows one memory operation along each path, into callees and back, until a wait retires it or
// an instruction comes too early for it.

#include "analysis/timing/in_flight.h"

namespace gcnregs::analysis {

/// What an operation in flight keeps busy.
enum class Resource : std::uint8_t { Registers, Lds };

/// An instruction that is the first on its path to need what an operation in flight keeps busy.
struct EarlyUse {
  Site origin;
  isa::Queue queue = isa::Queue::Loads;
  Site use;
  isa::Registers registers; ///< None for `Resource::Lds`.
  bool isWrite = false;
  unsigned age = 0; ///< The lowest at the use, which is the loosest count that a wait may have.
  /// The last wait on that path that could have covered the use, and the count it would need.
  const Instruction* wait = nullptr;
  unsigned ageAtWait = 0;
  unsigned cycles = 0; ///< An estimate for the shortest path. A barrier counts as very many.
  /// Either every path from the operation meets such a use, or every path to the use comes from it.
  bool isCertain = false;
  bool hasExecChanged = false;
};

/// An operation on its way along a path.
struct PendingOperation {
  Site origin;
  isa::Queue queue = isa::Queue::Loads;
  unsigned age = 0;
  unsigned cycles = 0;
  bool hasExecChanged = false;
  bool isOnlyWay = true; ///< No other path has joined this one.
};

struct Trace {
  std::vector<EarlyUse> uses;
  std::vector<PendingOperation> escapes; ///< Those that are in flight when the function returns.
};

/// Follows an operation from the instruction after `start`, and adds what it meets to `trace`.
void follow(const PendingOperation& operation, Site start, Trace& trace);

/// The early uses of the operations that a function issues, and of those that its callees leave in
/// flight.
std::span<const EarlyUse> earlyUsesOf(const Function& function, Resource resource);

} // namespace gcnregs::analysis
