#pragma once

// What `missing-wait` and `lds-wait` share: the instructions that come too early for a memory
// operation, and the diagnostic for one of them.

#include "analysis/timing/early_uses.h"
#include "rules/rule.h"

namespace gcnregs::rules {

/// An instruction that comes too early, with the wait that would cover all that it needs.
struct WaitFault {
  const analysis::EarlyUse* shown =
      nullptr; ///< The gravest of its uses, and then the youngest operation.
  bool isError = false;
  bool lacksOneOfTwo = false; ///< The operation is FLAT, and one of its two counters is waited for.
  isa::Wait needed;
  const isa::Instruction* shortWait = nullptr; ///< Null unless one wait could cover all its uses.
  isa::Wait neededThere;
  Offset after = 0; ///< A new wait has to follow this place, which covers all the operations.
  std::uint16_t queues = 0; ///< A bit for each queue that the operations are in.
};

/// The faults of a kernel, in the order of the text. A fault is left out if the wait that an
/// earlier one lacks would cure it too.
std::vector<WaitFault> findWaitFaults(const Subject& subject, analysis::Resource resource);

/// `what` is the start of the message, which says what the instruction does too early.
Diagnostic reportWaitFault(const Subject& subject, const WaitFault& fault, const std::string& what);

/// Unrolled code repeats a fault with other registers and counts, but with the same opcodes.
inline auto groupOfWaitFault(const WaitFault& fault) {
  const analysis::EarlyUse& use = *fault.shown;
  return std::tuple(&use.origin.instruction->opcode(), &use.use.instruction->opcode(), use.queue,
                    use.isWrite, fault.isError, fault.shortWait != nullptr);
}

} // namespace gcnregs::rules
