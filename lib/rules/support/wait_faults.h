#pragma once

// What `missing-wait`, `lds-wait` and `strict-hazard` share: the instructions that come too early
// for a memory operation, and the diagnostic for one of them.

#include "analysis/timing/early_uses.h"
#include "rules/rule.h"

namespace gcnregs::rules {

/// An instruction that comes too early, with the wait that would cover all that it needs.
struct WaitFault {
  /// The early use that the diagnostic describes. A use that is an error is preferred, and among
  /// equals the use whose memory operation is the youngest.
  const analysis::EarlyUse* shown = nullptr;
  bool isError = false;
  /// Whether the operation of `shown` is FLAT, and the code waits for only one of its two counters.
  bool lacksOneOfTwo = false;
  isa::Wait needed;
  /// An existing wait that would cover all uses if it were tightened to `neededThere`. It is null
  /// if there is no such wait.
  const isa::Instruction* shortWait = nullptr;
  isa::Wait neededThere;
  /// An inserted wait has to follow this offset, so that it comes after all operations that it is
  /// for.
  Offset after = 0;
  isa::Queues queues = 0; ///< A bit for each queue that the operations are in.
};

/// Which early uses to report. Under the modes of gfx12, shipped kernels leave out many waits that
/// LLVM would insert. Those belong to `strict-hazard`.
enum class WaitScope : std::uint8_t { Default, Strict };

/// Reports the instructions that come too early for the registers of an operation in flight.
Diagnostics reportEarlyUses(const Subject& subject, WaitScope scope);

/// The faults of a kernel, in the order of the text. A fault is left out if the wait that an
/// earlier one lacks would cure it too.
std::vector<WaitFault> findWaitFaults(const Subject& subject, analysis::Resource resource,
                                      WaitScope scope = WaitScope::Default);

/// Makes the diagnostic for a fault, with its notes and its fix. `what` is the start of the
/// message, which says what the instruction does too early.
Diagnostic reportWaitFault(const Subject& subject, const WaitFault& fault, const std::string& what);

/// Returns the key by which faults are grouped into one finding. Unrolled code repeats a fault with
/// other registers and counts, so the key has the opcodes and leaves those out.
inline auto groupOfWaitFault(const WaitFault& fault) {
  const analysis::EarlyUse& use = *fault.shown;
  return std::tuple(&use.origin.instruction->opcode(), &use.use.instruction->opcode(), use.queue,
                    use.isWrite, fault.isError, fault.shortWait != nullptr);
}

} // namespace gcnregs::rules
