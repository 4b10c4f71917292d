// unrestored-exec: code runs under a mask that should have been restored. Much sound code never
// restores its last mask, so the rule asks for a sign that the narrowing was meant to end. From
// each instruction that turns lanes off, it looks at the code that runs before any are turned on
// again, and at what becomes of the mask that was saved.

#include "analysis/cfg/loops.h"
#include "analysis/dataflow/def_use.h"
#include "analysis/dataflow/exec_state.h"
#include "analysis/dataflow/nearby.h"
#include "isa/exec_change.h"
#include "rules/support/code_findings.h"
#include "rules/support/spelling.h"

namespace gcnregs::rules {
namespace {

using analysis::DefUse;
using analysis::Function;
using analysis::Instructions;
using analysis::Overwrites;
using analysis::Site;
using isa::ExecChange;
using isa::Instruction;
using isa::Property;
using isa::Registers;

/// Code that runs under one mask for longer than this is taken to mean it.
constexpr unsigned kMaskReach = 2048;
/// A save and its narrowing, or a barrier and the restore that excuses it, are this close.
constexpr unsigned kNeighbourhood = 15;

struct MaskFault {
  enum class Kind : std::uint8_t {
    SkippedRestore,
    LateRestore,
    LateSave,
    Barrier,
    NextTrip,
    LostSave,
    PartialValue
  };

  Kind kind;
  const Instruction* narrowing;
  const Instruction* place;           ///< Where the wrong mask does harm.
  const Instruction* other = nullptr; ///< The branch, restore or write that also shows the fault.
  Registers registers = {};
  /// The place is a barrier with which the wave ends. AMD's OpenCL compiler restores no mask for
  /// such a barrier.
  bool isFinalBarrier = false;
};

bool turnsLanesOn(const Instruction& instruction) {
  return instruction.form->execChange > ExecChange::Narrows || !instruction.isUnderstood() ||
         instruction.flow() == isa::Flow::Call || instruction.flow() == isa::Flow::IndirectCall;
}

bool branchesOnExec(const Instruction& instruction) {
  return instruction.flow() == isa::Flow::ConditionalBranch &&
         testsExec(instruction.opcode().condition);
}

/// The first instruction from a point on that `isWanted` accepts, on a path that turns no lanes on.
/// A path also ends where `endsPath` holds.
const Instruction* firstUnderMask(analysis::Point start, auto isWanted, auto endsPath) {
  const Instruction* found = nullptr;
  forEachRunWithin(start, kMaskReach, [&](Instructions run) {
    for (const Instruction& instruction : run) {
      if (found == nullptr && isWanted(instruction))
        found = &instruction;
      if (found != nullptr || turnsLanesOn(instruction) || endsPath(instruction))
        return false;
    }
    return true;
  });
  return found;
}

/// The VGPRs that only one instruction of a function writes.
struct VgprsWrittenOnce : isa::RegisterSet {
  explicit VgprsWrittenOnce(const Function& function) {
    isa::RegisterSet rewritten;
    rewritten.assign(isa::kFirstVectorSlot, function.key.link ? 64 : 3, true); // Ids or arguments.
    for (const Instruction& instruction : function.instructions) {
      if (instruction.form->writesEnd == 1 && writesAnyOf(instruction, rewritten) &&
          instruction.result().count == 1)
        continue;
      for (const isa::Operand operand : instruction.writes())
        (overlaps(operand.registers) ? rewritten : *this).insert(operand.registers);
    }
    subtract(rewritten);
  }
};

/// The faults of a function's masks. `Function::cached` computes the list once per function.
class MaskFaults : public std::vector<MaskFault> {
public:
  MaskFaults(const Function& function, bool checksValues)
      : function(function), checksValues(checksValues) {
    if (!function.has(Property::ChangesExec))
      return;
    for (; current < function.blocks.size(); ++current) {
      const Instructions run = function.instructionsOf(function.blocks[current]);
      for (const Instruction& instruction : run)
        if (instruction.is(Property::ChangesExec) && (narrows(instruction) || isElse(instruction)))
          checkNarrowing({&instruction, run.data() + run.size()});
    }
    for (MaskFault& fault : *this)
      fault.isFinalBarrier =
          fault.place->is(Property::IsBarrier) && fault.place != &function.instructions.back() &&
          fault.place[1].offset == fault.place->end() && fault.place[1].flow() == isa::Flow::End;
  }

private:
  using enum MaskFault::Kind;

  [[nodiscard]] Site siteOf(const Instruction& instruction) const {
    return {&function, &instruction};
  }

  /// Hand-written code also narrows EXEC by a move of what it has just compared.
  [[nodiscard]] bool narrows(const Instruction& instruction) const {
    if (instruction.form->execChange != ExecChange::Restores ||
        instruction.operation() != isa::Operation::Move)
      return instruction.form->execChange == ExecChange::Narrows;
    const Instruction* source =
        nearbyWriteOf(siteOf(instruction), instruction.restoredMask(), kNeighbourhood);
    // The result of s_and_saveexec_b64 is the mask from before the AND.
    return source != nullptr && !source->opcode().has(isa::Trait::SavesExec) &&
           (source->is(Property::ComparesLanes) || source->operation() == isa::Operation::And);
  }

  /// `rest` is the narrowing and what follows it in its block.
  void checkNarrowing(Instructions rest) {
    const Instruction& narrowing = rest.front();
    const auto next = std::ranges::find_if(rest.subspan(1), [](const Instruction& instruction) {
      return instruction.is(Property::ChangesExec) || turnsLanesOn(instruction);
    });
    const bool isLast = next == rest.end();
    if (isLast && branchesOnExec(rest.back())) {
      if (rest.back().opcode().condition == isa::Condition::Execz && !checkSkip(rest))
        checkNextTrip(narrowing);
      return;
    }
    const bool isRestored =
        !isLast && next->form->execChange > ExecChange::Narrows && !narrows(*next);
    if (!checkSave(narrowing) && (isRestored || !checkNextTrip(narrowing)) &&
        !checkBarrier(narrowing) && isRestored)
      checkValues(narrowing, {&narrowing + 1, &*next});
  }

  /// Checks the target of the `s_cbranch_execz` that ends `rest`. Returns whether EXEC is restored
  /// there, or a fault was found.
  bool checkSkip(Instructions rest) {
    const Instruction& narrowing = rest.front();
    const auto taken = exitsOf(function, function.blocks[current]).taken;
    if (!taken)
      return true;
    const Instructions target = function.instructionsOf(function.blocks[*taken]);
    const auto restore = std::ranges::find_if(
        target, [](const Instruction& next) { return next.is(Property::ChangesExec); });
    if (restore != target.end() && restore->form->execChange == ExecChange::Restores) {
      checkLateSave(rest, *restore);
      checkLateRestore(narrowing, {target.begin(), restore}, *restore);
      if (*taken == current + 2)
        checkValues(narrowing, {&rest.back() + 1, &*restore});
    }
    const bool isRestored = restore != target.end() && turnsLanesOn(*restore);
    if (isRestored && restore == target.begin())
      return true;
    auto hasEffect = [&](const Instruction& next) {
      if (next.is(Property::IsBarrier))
        return !isRestoredSoonAfter(next);
      // Another `if` has no use with no lane on, and the unread mask shows what is missing.
      if (next.opcode().has(isa::Trait::SavesExec) && next.form->execChange == ExecChange::Narrows)
        return &next != &narrowing && isUnread(saveFor(narrowing));
      return next.opcode().stores && next.opcode().readsExec;
    };
    // With no lane on, the way that a later branch on EXEC takes is known, but a walk takes both.
    const Instruction* effect = firstUnderMask({siteOf(target.front())}, hasEffect, branchesOnExec);
    if (effect != nullptr)
      push_back({SkippedRestore, &narrowing, effect, &rest.back()});
    return effect != nullptr || isRestored;
  }

  void checkLateSave(Instructions rest, const Instruction& restore) {
    for (const Instruction& save : rest.subspan(1))
      if (copiesExec(save) && save.result() == restore.restoredMask() &&
          DefUse().lastWrites({siteOf(restore)}, save.result(), 2).sites.size() == 1 &&
          (restore.operation() == isa::Operation::Move ||
           restore.operation() == isa::Operation::Or))
        push_back({LateSave, rest.data(), &save, &restore, save.result()});
  }

  /// `before` is the code between the target of a branch and the restore there.
  void checkLateRestore(const Instruction& narrowing, Instructions before,
                        const Instruction& restore) {
    for (const Instruction& write : before)
      if (restore.operation() == isa::Operation::Or && write.opcode().readsExec &&
          write.result().isVector() && write.operation() != isa::Operation::WriteLane &&
          !DefUse()
               .nextRead({siteOf(restore), true}, write.result(), Overwrites::Any)
               .sites.empty())
        return push_back({LateRestore, &narrowing, &write, &restore, write.result()});
  }

  /// A scheduler may move a barrier up past the restore.
  [[nodiscard]] bool isRestoredSoonAfter(const Instruction& barrier) const {
    const Instructions after =
        Instructions(function.instructions).subspan(function.indexOf(barrier));
    const Instructions near = after.first(std::min<size_t>(after.size(), kNeighbourhood));
    const auto restore = std::ranges::find_if(near, [](const Instruction& next) {
      return turnsLanesOn(next) || next.flow() != isa::Flow::Next;
    });
    return restore != near.end() && turnsLanesOn(*restore) && !narrows(*restore);
  }

  /// The instruction that has saved EXEC for a narrowing, or null.
  [[nodiscard]] const Instruction* saveFor(const Instruction& narrowing) const {
    if (narrowing.opcode().has(isa::Trait::SavesExec))
      return &narrowing;
    const unsigned index = function.indexOf(narrowing);
    for (const Instruction& earlier : llvm::reverse(Instructions(function.instructions)
                                                        .first(index)
                                                        .last(std::min(index, kNeighbourhood)))) {
      if (earlier.is(Property::ChangesExec) || earlier.flow() != isa::Flow::Next)
        break;
      if (copiesExec(earlier))
        return &earlier;
    }
    return nullptr;
  }

  [[nodiscard]] bool isUnread(const Instruction* save) const {
    return save != nullptr &&
           DefUse().nextRead({siteOf(*save), true}, save->result(), Overwrites::Any).isSurelyNone();
  }

  // Code that saves twice into one register is taken to set EXEC in another way later.
  bool checkSave(const Instruction& narrowing) {
    const Instruction* save = saveFor(narrowing);
    if (save == nullptr)
      return false;
    const Registers mask = save->result();
    auto namesMask = [&](const Instruction& next) {
      return next.writes().overlap(mask) || next.reads().overlap(mask);
    };
    const Instruction* write = firstUnderMask({siteOf(narrowing), true}, namesMask, branchesOnExec);
    if (write == nullptr || write == save || write->reads().overlap(mask) ||
        write->opcode().has(isa::Trait::SavesExec))
      return false;
    const Instruction* restore =
        DefUse()
            .nextRead({siteOf(*write), true}, mask, Overwrites::Any,
                      [](Site reader, const isa::Operand&) {
                        return reader.instruction->form->execChange == ExecChange::Restores;
                      })
            .first()
            .instruction;
    if (restore == nullptr || narrows(*restore))
      return false;
    push_back({LostSave, save, write, restore, mask});
    return true;
  }

  bool checkNextTrip(const Instruction& narrowing) {
    const Instruction* save = saveFor(narrowing);
    if (function.cached<analysis::Loops>().depthOf(current) == 0 || !isUnread(save) ||
        firstUnderMask(
            {siteOf(narrowing), true}, [&](const Instruction& next) { return &next == save; },
            [](const Instruction&) { return false; }) == nullptr)
      return false;
    push_back({NextTrip, &narrowing, save, nullptr, save->result()});
    return true;
  }

  bool checkBarrier(const Instruction& narrowing) {
    // A constant mask is how code runs on half of a wave throughout.
    if (!function.has(Property::IsBarrier) ||
        (narrowing.source(0).isConstant && !isValu(narrowing)))
      return false;
    const Instruction* barrier = firstUnderMask(
        {siteOf(narrowing), true},
        [](const Instruction& next) { return next.is(Property::IsBarrier); },
        [&](const Instruction& next) {
          return branchesOnExec(next) || next.is(Property::ChangesExec);
        });
    if (barrier == nullptr || isRestoredSoonAfter(*barrier))
      return false;
    push_back({Barrier, &narrowing, barrier});
    return true;
  }

  /// `body` is the code between a narrowing and its restore.
  void checkValues(const Instruction& narrowing, Instructions body) {
    if (!checksValues || function.has(Property::IndexesRegisters))
      return;
    const Instruction& restore = *(body.data() + body.size());
    auto isUsedInAllLanes = [&](Site reader, const isa::Operand& operand) {
      return (operand.role == isa::Role::Address || operand.role == isa::Role::Data) &&
             function.summarized<analysis::ExecStates>().before(reader.index()) !=
                 analysis::Lanes::Some;
    };
    for (const Instruction& write : body) {
      const Registers result = write.result();
      if (!result.isVector() || !write.opcode().readsExec ||
          !function.cached<VgprsWrittenOnce>().overlaps(result))
        continue;
      if (const Instruction* use = DefUse()
                                       .nextRead({siteOf(restore), true}, result.at(0),
                                                 Overwrites::Any, isUsedInAllLanes)
                                       .first()
                                       .instruction)
        return push_back({PartialValue, &narrowing, use, &write, result});
    }
  }

  const Function& function;
  const bool checksValues;
  analysis::BlockId current = 0; ///< The block of the narrowing that is being checked.
};

Diagnostic reportMask(const Subject& subject, const MaskFault& fault) {
  using enum MaskFault::Kind;
  const Remark narrowed{fault.narrowing->offset, "EXEC is narrowed here"};
  const std::string name = mnemonicOf(subject, *fault.place);
  const std::string registers = fault.registers.count != 0 ? nameOf(fault.registers) : "";
  switch (fault.kind) {
  case SkippedRestore:
    return {fault.other->offset,
            {"skipped-restore", name},
            formatted("branches with no lane on, and reaches {} before EXEC is restored; restore "
                      "it at the branch's target",
                      name),
            {narrowed, {fault.place->offset, "this runs with no lane on"}}};
  case LateRestore:
    return {fault.place->offset,
            {"late-restore", name, registers},
            formatted("writes {} at the target of an s_cbranch_execz, before EXEC is restored, so "
                      "the lanes that skipped do not get it; restore EXEC first",
                      registers),
            {narrowed, {fault.other->offset, "EXEC is restored here"}}};
  case LateSave:
    return {fault.place->offset,
            {"late-save", registers},
            formatted("saves EXEC in {} after it has been narrowed, so the restore brings no lane "
                      "back; save it first",
                      registers),
            {narrowed, {fault.other->offset, "EXEC is restored here"}}};
  case Barrier:
    return {fault.place->offset,
            {"barrier"},
            "reaches a barrier while EXEC is still narrowed; restore EXEC before it",
            {narrowed}};
  case NextTrip:
    return {fault.narrowing->offset,
            {"next-trip", registers},
            formatted("starts a loop's next trip while EXEC is still narrowed, and never reads the "
                      "mask in {}; restore EXEC from it",
                      registers)};
  case LostSave:
    return {fault.place->offset,
            {"lost-save", registers, name},
            formatted(
                "overwrites the saved EXEC in {} before anything has read it; use other registers",
                spelledName(subject, fault.place->offset, fault.registers)),
            {{fault.narrowing->offset, "EXEC is saved here"},
             {fault.other->offset, "this restores EXEC from the new value"}}};
  case PartialValue: break;
  }
  return {.anchor = fault.place->offset,
          .cause = {"partial-value", registers, name},
          .message = formatted(
              "uses {} in all lanes, but sets it only while EXEC is narrowed; set it before that",
              spelledName(subject, fault.place->offset, fault.registers)),
          .notes = {{fault.other->offset, "this is its only write"}, narrowed},
          .isCompilerHabit = true};
}

} // namespace

Diagnostics unrestoredExec(const Subject& subject) {
  return reportByCause(
      subject, faultsOf<MaskFaults>(subject, mayBeHandWritten(subject.kernel)),
      [&](const MaskFault& fault) { return std::pair(fault.kind, fault.isFinalBarrier); },
      [&](const MaskFault& fault) {
        Diagnostic diagnostic = reportMask(subject, fault);
        diagnostic.isCompilerHabit |= fault.isFinalBarrier;
        return diagnostic;
      });
}

} // namespace gcnregs::rules
