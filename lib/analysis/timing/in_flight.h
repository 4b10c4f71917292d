#pragma once

// Tells which memory operations may be in flight at each instruction. All operations of a function
// are followed at once, without regard to which paths can really be taken.

#include "analysis/cfg/function.h"
#include "isa/counters.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace gcnregs::analysis {

/// A memory operation in one of its queues.
struct QueuedOperation {
  const Instruction* instruction = nullptr;
  isa::Queue queue = isa::Queue::Loads;

  auto operator<=>(const QueuedOperation&) const = default;
};

/// Whether a wait, or a full counter, shows that an operation has finished. `age` is the number of
/// younger operations in the operation's queue.
inline bool hasFinished(isa::Queue queue, unsigned age, const isa::Wait& wait,
                        const Hardware& hardware) {
  return age >= limitOf(wait, queue, hardware) ||
         age >= maximumOf(counterOf(queue, hardware), hardware);
}

/// Whether code has to wait for the operation in this queue. On gfx7 and gfx8, FLAT is also the
/// ordinary way to global memory, so a FLAT operation needs a wait only on vmcnt and not in the LDS
/// queue.
inline bool needsWait(QueuedOperation operation, const Hardware& hardware) {
  return hardware.generation >= 9 || operation.queue != isa::Queue::Lds ||
         operation.instruction->opcode().space != isa::Space::Flat;
}

/// The suspects of a function: the operations whose registers may be touched while the operation is
/// in flight, or that are still in flight at a return. Correct code has few or none.
std::vector<QueuedOperation> findSuspects(const Function& function);

struct AgedOperation : QueuedOperation {
  /// The number of younger operations in the queue, on the path that has the fewest.
  unsigned age = 0;
  bool isRetired = false;
};

/// Calls `visit` for each instruction that `isWanted` accepts, with the function's own operations
/// that may be in flight before that instruction. An operation has `isRetired` set only if the
/// instruction is a wait that retires it.
void forEachInFlight(
    const Function& function, llvm::function_ref<bool(const Instruction&)> isWanted,
    llvm::function_ref<void(const Instruction&, std::span<const AgedOperation>)> visit);

} // namespace gcnregs::analysis
