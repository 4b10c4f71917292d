#pragma once

// Follows all memory operations of a function at once, without regard to which paths can be taken.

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

/// Whether a wait, or a full counter, shows that an operation has finished. Its age is the number
/// of younger operations in its queue.
inline bool hasFinished(isa::Queue queue, unsigned age, const isa::Wait& wait,
                        const Hardware& hardware) {
  const isa::Counter counter = counterOf(queue, hardware);
  return age >= wait[counter] || age >= maximumOf(counter, hardware);
}

/// On gfx7 and gfx8 FLAT is also the ordinary way to global memory, so vmcnt alone is enough.
inline bool needsWait(QueuedOperation operation, const Hardware& hardware) {
  return hardware.generation >= 9 || operation.queue != isa::Queue::Lds ||
         operation.instruction->opcode().space != isa::Space::Flat;
}

/// The operations whose registers may be touched while they are in flight, or that are still in
/// flight at a return. In sound code there are few or none.
std::vector<QueuedOperation> findSuspects(const Function& function);

struct AgedOperation : QueuedOperation {
  unsigned age = 0; ///< The lowest of all paths.
  bool isRetired = false;
};

/// Visits each instruction that `isWanted`, with the function's own operations that may be in
/// flight before it. Only a wait has any that it retires.
void forEachInFlight(
    const Function& function, llvm::function_ref<bool(const Instruction&)> isWanted,
    llvm::function_ref<void(const Instruction&, std::span<const AgedOperation>)> visit);

} // namespace gcnregs::analysis
