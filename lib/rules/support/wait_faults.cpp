// Turns the early uses that analysis/timing finds into faults. The uses of one instruction are
// gathered into one fault, with the one wait that would cover them all. A fault is an error only if
// it lies on a certain path, and so close to the operation that no load could have returned. Its
// fix tightens an existing wait where one is in reach, and inserts a wait otherwise.

#include "rules/support/wait_faults.h"

#include "analysis/dataflow/base_words.h"
#include "analysis/launch/argument_loads.h"
#include "analysis/launch/launch_state.h"
#include "analysis/timing/early_uses.h"
#include "rules/support/code_findings.h"
#include "rules/support/spelling.h"
#include "rules/support/wait_cure.h"
#include "support/format.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

namespace gcnregs::rules {
namespace {

using analysis::EarlyUse;
using isa::Queue;

/// An instruction that comes too early, with the wait that would cover all that it needs.
struct WaitFault : WaitCure {
  /// The early use that the diagnostic describes. A use that is an error is preferred, and among
  /// equals the use whose memory operation is the youngest.
  const analysis::EarlyUse* shown = nullptr;
  bool isError = false;
  /// Whether the operation of `shown` is FLAT, and the code waits for only one of its two counters.
  bool lacksOneOfTwo = false;
};

/// No load returns in fewer cycles than this. A use that comes later may work if the load happens
/// to be quick, so only an earlier use can be an error.
constexpr unsigned kCloseCycles = 64;
/// In expert mode, a use this near to its operation is reported by default. The faults that aiter's
/// pull request 5402 mended lie within this window, and nearly all shipped kernels have uses beyond
/// it.
constexpr unsigned kExpertCycles = 16;

bool isFlat(const EarlyUse& use) {
  return use.origin.instruction->opcode().space == isa::Space::Flat && !isModeQueue(use.queue);
}

WaitScope scopeOf(const EarlyUse& use) {
  if (!isModeQueue(use.queue))
    return WaitScope::Default;
  // A missing xcnt matters only after a page fault, and most shipped kernels in replay mode lack
  // one.
  const bool isTranslation = use.queue < Queue::LoadSources;
  const bool isPrefetch = use.origin.instruction->opcode().has(isa::Trait::Prefetches) ||
                          use.use.instruction->opcode().has(isa::Trait::Prefetches);
  return isTranslation || isPrefetch || use.cycles > kExpertCycles ? WaitScope::Strict
                                                                   : WaitScope::Default;
}

bool isError(const EarlyUse& use, const Hardware& hardware) {
  const isa::Instruction& origin = *use.origin.instruction;
  // If EXEC has changed since the load, the use may touch only lanes that the load does not write.
  const bool mayUseOtherLanes =
      hardware.loadsLeaveOtherLanesFree() && use.hasExecChanged && use.registers.isVector();
  // An instruction may use just the other half of a register, though its operand names all of it.
  const bool isHalf = llvm::any_of(guardsOf(origin, use.queue), [](const isa::Guard& guard) {
    return guard.half != isa::Half::None;
  });
  return use.isCertain && use.cycles < kCloseCycles && use.queue != Queue::Exports &&
         !isModeQueue(use.queue) && !mayUseOtherLanes && !isHalf &&
         isBeyondDoubt(use.origin, use.registers) && isBeyondDoubt(use.use, use.registers);
}

/// Whether the early use is a repeat of the scalar load that is still in flight. Both loads then
/// write the same value, so it does not matter which of them lands last.
bool repeatsLoad(const EarlyUse& use) {
  const isa::Instruction& older = *use.origin.instruction;
  const isa::Instruction& younger = *use.use.instruction;
  if (!older.opcode().isScalarLoad() || older.form != younger.form ||
      older.numbers != younger.numbers || use.origin.function != use.use.function ||
      use.origin.block() != use.use.block() || &older >= &younger)
    return false;
  return llvm::none_of(std::span(&older, &younger), [&](const isa::Instruction& between) {
    return std::ranges::any_of(older.reads(), [&](isa::Operand address) {
      return between.writes().overlap(address.registers);
    });
  });
}

/// Whether a FLAT instruction is sure to miss LDS. The high word of its address tells the memories
/// apart, so it is enough if that word comes from an argument that points to global memory.
bool missesLds(const Subject& subject, analysis::Site access) {
  const Kernel& kernel = subject.kernel;
  // A workgroup that may span compute units has no LDS.
  if (kernel.descriptor && kernel.descriptor->splitWorkgroups)
    return true;
  const std::optional<isa::Registers> arguments =
      kernel.descriptor && access.function == subject.analysis.body.get()
          ? analysis::kernargPointerOf(kernel, *kernel.descriptor)
          : std::nullopt;
  auto isHighWordOfPointer = [&](const analysis::BaseWord& word) {
    const std::optional<std::uint64_t> start =
        word.load != nullptr ? analysis::argumentOffsetOf({access.function, word.load}, *arguments)
                             : std::nullopt;
    return start && llvm::any_of(kernel.metadata.arguments, [&](const Argument& argument) {
             return argument.isPointer &&
                    argument.offset + 4 ==
                        *start + (4 * static_cast<std::uint64_t>(word.reg.first -
                                                                 word.load->result().first));
           });
  };
  return arguments && std::ranges::any_of(access.instruction->reads(), [&](isa::Operand operand) {
           return operand.role == isa::Role::Address && operand.registers.count == 2 &&
                  llvm::any_of(baseWordsOf(access, operand.registers.at(1)), isHighWordOfPointer);
         });
}

/// Merges the early uses of one instruction into one fault, with a wait that covers them all. The
/// result is empty if none of the uses needs a wait.
std::optional<WaitFault> faultOf(std::span<const EarlyUse* const> uses, const Subject& subject) {
  const Hardware& hardware = subject.kernel.processor();
  WaitFault fault;
  for (const EarlyUse* use : uses) {
    const bool isAlone =
        isFlat(*use) && llvm::none_of(uses, [&](const EarlyUse* other) {
          return other->origin.instruction == use->origin.instruction && other->queue != use->queue;
        });
    if (repeatsLoad(*use) ||
        !analysis::needsWait({use->origin.instruction, use->queue}, hardware) ||
        (isFlat(*use) && use->queue == Queue::Lds && missesLds(subject, use->origin)))
      continue;
    const bool isGrave = !isAlone && isError(*use, hardware);
    fault.shortWait = fault.shown == nullptr || fault.shortWait == use->wait ? use->wait : nullptr;
    if (fault.shown == nullptr ||
        std::pair(isGrave, fault.shown->age) > std::pair(fault.isError, use->age)) {
      fault.shown = use;
      fault.isError = isGrave;
      fault.lacksOneOfTwo = isAlone;
    }
    // On gfx9 a FLAT load may leave either counter out of order, so compilers wait for 0.
    // FLAT and buffer instructions read their sources out of order with each other.
    const isa::Counter counter = counterOf(use->queue, hardware);
    const bool needsZero =
        (isFlat(*use) && hardware.generation == 9) || counter == isa::Counter::MemorySources;
    fault.needed.tighten(counter, needsZero ? 0 : use->age);
    fault.neededThere.tighten(counter, needsZero ? 0 : use->ageAtWait);
    fault.after = std::max(fault.after, limitOfInsertion(use->origin, use->use));
    fault.queues |= maskOf(use->queue);
  }
  return fault.shown != nullptr ? std::optional(fault) : std::nullopt;
}

/// Counts the operations that enter the queue of `use` in order, from `from` up to the using
/// instruction in the same block. The result is empty if the operation that `use` has to wait for
/// is itself issued in that range.
std::optional<unsigned> youngerSince(const isa::Instruction& from, const EarlyUse& use) {
  unsigned count = 0;
  for (const isa::Instruction& between : std::span(&from, use.use.instruction)) {
    if (&between == use.origin.instruction)
      return std::nullopt;
    count +=
        (orderedQueuesOf(between, *use.use.function->hardware) & maskOf(use.queue)) != 0 ? 1 : 0;
  }
  return count;
}

/// Whether the wait that the fault `earlier` lacks would also retire the operation that `use` comes
/// too early for.
bool isCoveredBy(const WaitFault& earlier, const EarlyUse& use) {
  const analysis::Site site = earlier.shown->use;
  const unsigned count = earlier.needed[counterOf(use.queue, *site.function->hardware)];
  if (count == isa::Wait::kAny || site.function != use.use.function ||
      site.block() != use.use.block())
    return false;
  const std::optional<unsigned> younger = youngerSince(*site.instruction, use);
  return younger && use.age >= count + *younger;
}

/// Returns the cause that identifies a missing wait in a baseline. Its figures are the registers,
/// the mnemonic of the memory operation, and the counts to wait for.
Cause causeOfUse(const Subject& subject, const WaitFault& fault) {
  const EarlyUse& use = *fault.shown;
  Cause cause(formatted("{}:{}", use.isWrite ? "overwrite" : "read",
                        mnemonicOf(subject, *use.use.instruction)));
  if (use.registers.count != 0)
    cause.figures.push_back(nameOf(use.registers));
  cause.figures.push_back(mnemonicOf(subject, *use.origin.instruction));
  for (const isa::Counter counter : fault.needed.counters())
    cause.figures.push_back(std::to_string(fault.needed[counter]));
  return cause;
}

std::string whyOf(const WaitFault& fault) {
  if (fault.shown->queue >= Queue::LoadSources)
    return "; in expert scheduling mode, the hardware keeps no order between VALU and memory "
           "instructions";
  if (isModeQueue(fault.shown->queue))
    return "; in replay mode, a page fault issues it again";
  if (fault.lacksOneOfTwo)
    return "; a FLAT address may lie in global memory or in LDS, so both counters matter";
  return fault.shown->queue == Queue::Scalars && fault.shortWait != nullptr
             ? "; scalar loads return in any order, so only a count of 0 helps"
             : "";
}

/// Whether a load has overwritten a part of its own address, which the use then reads again. In
/// inline assembly that is the mark of an output which was not declared as written early.
bool rereadsAddress(const EarlyUse& use) {
  const isa::Instruction& load = *use.origin.instruction;
  return !use.isWrite && std::ranges::any_of(load.reads(), [&](isa::Operand address) {
    return address.role == isa::Role::Address && address.registers.overlaps(load.result()) &&
           std::ranges::any_of(use.use.instruction->reads(), [&](isa::Operand read) {
             return read.role == isa::Role::Address && read.registers == address.registers;
           });
  });
}

/// Says what to change in the C++ source if the operation stems from inline assembly.
void adviseOnInlineAssembly(const Kernel& kernel, const EarlyUse& use, Diagnostic& diagnostic) {
  const Offset origin = use.origin.instruction->offset;
  if (!mayBeInlineAssembly(kernel, origin))
    return;
  if (rereadsAddress(use)) {
    diagnostic.notes.push_back(
        {origin,
         formatted("the result shares {} with the address; if an asm statement means to read that "
                   "address again, a wait is no cure: make this output \"=&{}\"",
                   nameOf(use.registers), letterOf(use.registers.file))});
    diagnostic.change.reset();
  } else if (kernel.code->inlineAssembly.contains(origin) &&
             !kernel.code->inlineAssembly.contains(use.use.instruction->offset)) {
    diagnostic.notes.push_back({origin, "the compiler does not wait for what inline assembly "
                                        "starts, so end the asm statement with the wait"});
  }
}

/// The faults of a kernel, in the order of the text. A fault is left out if the wait that an
/// earlier one lacks would cure it too.
std::vector<WaitFault> findWaitFaults(const Subject& subject, WaitScope scope) {
  constexpr size_t kRecentFaults = 8;
  std::vector<const EarlyUse*> uses;
  for (const analysis::Function* function : subject.analysis.functions)
    for (const EarlyUse& use : earlyUsesOf(*function))
      if (scopeOf(use) == scope)
        uses.push_back(&use);
  auto offsetOf = [](const EarlyUse* use) { return use->use.instruction->offset; };
  std::ranges::stable_sort(uses, {}, offsetOf);
  std::vector<WaitFault> faults;
  for (auto next = uses.begin(); next != uses.end();) {
    const auto same = std::ranges::equal_range(next, uses.end(), offsetOf(*next), {}, offsetOf);
    next = same.end();
    llvm::SmallVector<const EarlyUse*> own(same.begin(), same.end());
    std::optional<WaitFault> fault = faultOf(own, subject);
    auto isCovered = [&](const EarlyUse* use) {
      return llvm::any_of(
          llvm::ArrayRef(faults).take_back(kRecentFaults), [&](const WaitFault& earlier) {
            return (earlier.isError || !fault->isError) && isCoveredBy(earlier, *use);
          });
    };
    if (fault && !llvm::all_of(own, isCovered))
      faults.push_back(*fault);
  }
  return faults;
}

Diagnostic reportWaitFault(const Subject& subject, const WaitFault& fault) {
  const Hardware& hardware = subject.kernel.processor();
  const EarlyUse& use = *fault.shown;
  const bool isSource = !guardsOf(*use.origin.instruction, use.queue).front().isWritten;
  const std::string what =
      formatted("{} {} while {} may still {} it", use.isWrite ? "overwrites" : "reads",
                spelledName(subject, use.use.instruction->offset, use.registers),
                mnemonicOf(subject, *use.origin.instruction), isSource ? "read" : "write");
  Diagnostic diagnostic{use.use.instruction->offset, causeOfUse(subject, fault),
                        formatted("{}{}; it needs {} first", what,
                                  use.isCertain ? "" : " on some path",
                                  textOf(fault.needed, hardware))};
  diagnostic.notes.push_back(
      {use.origin.instruction->offset,
       formatted("the {} is issued here{}", mnemonicOf(subject, *use.origin.instruction),
                 whyOf(fault))});
  if (const isa::Counter counter = counterOf(use.queue, hardware); use.wait != nullptr)
    diagnostic.notes.push_back(noteOnShortWait(
        *use.wait, counter,
        fault.shortWait != nullptr ? fault.neededThere : isa::Wait(counter, use.ageAtWait),
        hardware));
  diagnostic.isCertain = fault.isError;
  diagnostic.registers = use.registers;
  // Where two names overlap by mistake, a use under one of them meets the other's load.
  diagnostic.symptomOf = overlapOf(subject.kernel.code->names,
                                   nameAt(subject, use.origin.instruction->offset, use.registers),
                                   nameAt(subject, use.use.instruction->offset, use.registers));
  if (subject.listsAllPlaces)
    diagnostic.change = changeOf(fault, use.use);
  adviseOnInlineAssembly(subject.kernel, use, diagnostic);
  if (const isa::Instruction& start = startOfGroup(use.use);
      start.offset <= fault.after && start.opcode().has(isa::Trait::StartsClause) &&
      &start != use.use.instruction)
    diagnostic.notes.push_back(
        {start.offset, "no wait may stand inside this clause, so shorten it"});
  return diagnostic;
}

/// Returns the key by which faults are grouped into one finding. Unrolled code repeats a fault with
/// other registers and counts, so the key has the opcodes and leaves those out.
auto groupOfWaitFault(const WaitFault& fault) {
  const analysis::EarlyUse& use = *fault.shown;
  return std::tuple(&use.origin.instruction->opcode(), &use.use.instruction->opcode(), use.queue,
                    use.isWrite, fault.isError, fault.shortWait != nullptr);
}

} // namespace

Diagnostics reportEarlyUses(const Subject& subject, WaitScope scope) {
  return reportByCause(subject, findWaitFaults(subject, scope), groupOfWaitFault,
                       [&](const WaitFault& fault) { return reportWaitFault(subject, fault); });
}

} // namespace gcnregs::rules
