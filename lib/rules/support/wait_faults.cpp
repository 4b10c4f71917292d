#include "analysis/dataflow/def_use.h"
#include "analysis/timing/early_uses.h"
#include "rules/support/code_findings.h"
#include "rules/support/spelling.h"
#include "support/format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <bit>

namespace gcnregs::rules {
namespace {

using analysis::EarlyUse;
using analysis::Resource;
using isa::Queue;

/// No load returns in fewer cycles. A later use may work, if the load happens to be quick.
constexpr unsigned kCloseCycles = 64;

/// An instruction that comes too early, with the wait that would cover all that it needs.
struct Fault {
  const EarlyUse* shown = nullptr; ///< The gravest of its uses, and then the youngest operation.
  bool isError = false;
  bool lacksOneOfTwo = false; ///< The operation is FLAT, and one of its two counters is waited for.
  isa::Wait needed;
  const isa::Instruction* shortWait = nullptr; ///< Null unless one wait could cover all its uses.
  isa::Wait neededThere;
  Offset after = 0; ///< A new wait has to follow this place, which covers all the operations.
  std::uint16_t queues = 0; ///< A bit for each queue that the operations are in.
};

bool isFlat(const EarlyUse& use) {
  return use.origin.instruction->opcode().space == isa::Space::Flat;
}

bool isError(const EarlyUse& use, const Hardware& hardware) {
  const isa::Instruction& origin = *use.origin.instruction;
  // Before gfx11 a lane that the load leaves alone may be used at once, and EXEC may pick those.
  const bool mayUseOtherLanes =
      hardware.generation < 11 && use.hasExecChanged && use.registers.isVector();
  // An instruction may use just the other half of a register, though its operand names all of it.
  const bool isHalf = llvm::any_of(guardsOf(origin, use.queue), [](const isa::Guard& guard) {
    return guard.half != isa::Half::None;
  });
  return use.isCertain && use.cycles < kCloseCycles && use.queue != Queue::Exports &&
         !mayUseOtherLanes && !isHalf && isBeyondDoubt(use.origin, use.registers) &&
         isBeyondDoubt(use.use, use.registers);
}

/// Whether the use is the same scalar load again, so that it does not matter which lands last.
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

/// `uses` are those of one instruction.
std::optional<Fault> faultOf(std::span<const EarlyUse* const> uses, const Kernel& kernel) {
  const Hardware& hardware = kernel.processor();
  Fault fault;
  for (const EarlyUse* use : uses) {
    const bool isAlone =
        isFlat(*use) && llvm::none_of(uses, [&](const EarlyUse* other) {
          return other->origin.instruction == use->origin.instruction && other->queue != use->queue;
        });
    // A workgroup that may span compute units has no LDS.
    const bool hasNoLds = kernel.descriptor && kernel.descriptor->splitWorkgroups;
    if ((isFlat(*use) && use->queue == Queue::Lds && hasNoLds) || repeatsLoad(*use) ||
        !analysis::needsWait({use->origin.instruction, use->queue}, hardware))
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
    const bool needsZero = isFlat(*use) && hardware.generation == 9;
    const isa::Counter counter = counterOf(use->queue, hardware);
    fault.needed.tighten(counter, needsZero ? 0 : use->age);
    fault.neededThere.tighten(counter, needsZero ? 0 : use->ageAtWait);
    fault.after = std::max(fault.after, limitOfInsertion(use->origin, use->use));
    fault.queues |= maskOf(use->queue);
  }
  return fault.shown != nullptr ? std::optional(fault) : std::nullopt;
}

/// The operations of its own queue that are issued from `from` up to the use, in one block.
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

/// Whether the wait that an earlier fault lacks would have retired this operation as well.
bool isCoveredBy(const Fault& earlier, const EarlyUse& use) {
  const analysis::Site site = earlier.shown->use;
  const unsigned count = earlier.needed[counterOf(use.queue, *site.function->hardware)];
  if (count == isa::Wait::kAny || site.function != use.use.function ||
      site.block() != use.use.block())
    return false;
  const std::optional<unsigned> younger = youngerSince(*site.instruction, use);
  return younger && use.age >= count + *younger;
}

template <Resource Kind>
std::vector<Fault> findFaults(const Subject& subject) {
  constexpr size_t kRecentFaults = 8;
  std::vector<const EarlyUse*> uses;
  for (const analysis::Function* function : subject.analysis.functions)
    for (const EarlyUse& use : function->summarized<analysis::EarlyUses<Kind>>().uses)
      uses.push_back(&use);
  auto offsetOf = [](const EarlyUse* use) { return use->use.instruction->offset; };
  std::ranges::stable_sort(uses, {}, offsetOf);
  std::vector<Fault> faults;
  for (auto next = uses.begin(); next != uses.end();) {
    const auto same = std::ranges::equal_range(next, uses.end(), offsetOf(*next), {}, offsetOf);
    next = same.end();
    llvm::SmallVector<const EarlyUse*> own(same.begin(), same.end());
    std::optional<Fault> fault = faultOf(own, subject.kernel);
    auto isCovered = [&](const EarlyUse* use) {
      return llvm::any_of(
          llvm::ArrayRef(faults).take_back(kRecentFaults), [&](const Fault& earlier) {
            return (earlier.isError || !fault->isError) && isCoveredBy(earlier, *use);
          });
    };
    // A load that nothing reads may still take a wrong address, or be overtaken by the older one.
    const analysis::Site use = own.front()->use;
    if (fault && !llvm::all_of(own, isCovered) &&
        (use.instruction->form->queues != 0 || !isResultUnread(use)))
      faults.push_back(*fault);
  }
  return faults;
}

std::string textOf(const isa::Wait& wait, const Hardware& hardware) {
  return llvm::join(spell(wait, hardware), " and ");
}

CodeChange changeOf(const Fault& fault) {
  const analysis::Site use = fault.shown->use;
  const Hardware& hardware = *use.function->hardware;
  CodeChange change{{}, {fault.neededThere}, use.instruction->offset, {fault.needed}, fault.after};
  if (fault.shortWait != nullptr)
    change.amended = *fault.shortWait;
  // No insertion moves up further than this, which keeps the cost of a long block linear.
  constexpr unsigned kFarthestMove = 1024;
  const unsigned end = use.index();
  for (unsigned index = end; index-- > use.function->blocks[use.block()].first;) {
    const isa::Instruction& between = use.function->instructions[index];
    if (between.offset <= change.after || end - index == kFarthestMove) {
      change.after = std::max(change.after, between.offset);
      break;
    }
    for (unsigned queues = orderedQueuesOf(between, hardware) & fault.queues; queues != 0;
         queues &= queues - 1)
      change.youngerOperations.emplace_back(
          between.offset, counterOf(static_cast<Queue>(std::countr_zero(queues)), hardware));
  }
  keepGroupIntact(use, change);
  return change;
}

/// The figures are the registers, the operation, and the counts to wait for.
Cause causeOfUse(const Subject& subject, const Fault& fault) {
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

std::string whyOf(const Fault& fault) {
  if (fault.lacksOneOfTwo)
    return "; a FLAT address may lie in global memory or in LDS, so both counters matter";
  return fault.shown->queue == Queue::Scalars && fault.shortWait != nullptr
             ? "; scalar loads return in any order, so only a count of 0 helps"
             : "";
}

/// `what` is the start of the message.
Draft draftOf(const Subject& subject, const Fault& fault, const std::string& what) {
  const Hardware& hardware = subject.kernel.processor();
  const EarlyUse& use = *fault.shown;
  Draft draft{use.use.instruction->offset, causeOfUse(subject, fault),
              formatted("{}{}; it needs {} first", what, use.isCertain ? "" : " on some path",
                        textOf(fault.needed, hardware))};
  draft.notes.push_back({use.origin.instruction->offset,
                         formatted("the {} is issued here{}",
                                   mnemonicOf(subject, *use.origin.instruction), whyOf(fault))});
  if (use.wait != nullptr) {
    const isa::Wait there = fault.shortWait != nullptr
                                ? fault.neededThere
                                : isa::Wait(counterOf(use.queue, hardware), use.ageAtWait);
    isa::Wait wait = waitOf(*use.wait, hardware);
    const isa::Counter counter = counterOf(use.queue, hardware);
    const std::string today =
        wait[counter] == isa::Wait::kAny
            ? ""
            : formatted(" for {}({})", nameOf(counter, hardware), wait[counter]);
    wait.tighten(there);
    draft.notes.push_back({use.wait->offset, formatted("this wait{} falls short; make it {}", today,
                                                       textOf(wait, hardware))});
  }
  draft.isCertain = fault.isError;
  draft.registers = use.registers;
  // Where two names overlap by mistake, a use under one of them meets the other's load.
  draft.symptomOf = overlapOf(subject.kernel.code->names,
                              nameAt(subject, use.origin.instruction->offset, use.registers),
                              nameAt(subject, use.use.instruction->offset, use.registers));
  if (subject.listsAllPlaces)
    draft.change = changeOf(fault);
  if (const isa::Instruction& start = startOfGroup(use.use);
      start.offset <= fault.after && start.opcode().has(isa::Trait::StartsClause) &&
      &start != use.use.instruction)
    draft.notes.push_back({start.offset, "no wait may stand inside this clause, so shorten it"});
  return draft;
}

/// Unrolled code repeats a fault with other registers and counts, but with the same opcodes.
auto causeOf(const Fault& fault) {
  const EarlyUse& use = *fault.shown;
  return std::tuple(&use.origin.instruction->opcode(), &use.use.instruction->opcode(), use.queue,
                    use.isWrite, fault.isError, fault.shortWait != nullptr);
}

} // namespace

Drafts missingWait(const Subject& subject) {
  return draftByCause(
      subject, findFaults<Resource::Registers>(subject), causeOf, [&](const Fault& fault) {
        const EarlyUse& use = *fault.shown;
        const bool isSource = !guardsOf(*use.origin.instruction, use.queue).front().isWritten;
        return draftOf(
            subject, fault,
            formatted("{} {} while {} may still {} it", use.isWrite ? "overwrites" : "reads",
                      spelledName(subject, use.use.instruction->offset, use.registers),
                      mnemonicOf(subject, *use.origin.instruction), isSource ? "read" : "write"));
      });
}

Drafts ldsWait(const Subject& subject) {
  std::vector<Fault> faults = findFaults<Resource::Lds>(subject);
  for (Fault& fault : faults)
    fault.isError = false;
  return draftByCause(subject, faults, causeOf, [&](const Fault& fault) {
    const EarlyUse& use = *fault.shown;
    const bool isBarrier = use.use.instruction->opcode().has(isa::Trait::IsBarrier);
    Draft draft = draftOf(subject, fault,
                          formatted("{} while {} may still write LDS",
                                    isBarrier ? "passes a barrier" : "reads LDS",
                                    mnemonicOf(subject, *use.origin.instruction)));
    // With double buffering the code is right as it is, and a wait would undo the overlap.
    draft.change.reset();
    return draft;
  });
}

} // namespace gcnregs::rules
