// endless-loop: a loop never ends once it repeats, because each of its exits tests a value that is
// the same in every round. For each loop of the graph, the rule traces the flag of each exit back
// through the writes inside the loop. A value is invariant if the loop does not write it, or
// computes it anew in each round from invariant values. A mask that each round narrows or
// widens by an invariant value is invariant too, from the second round on.

#include "analysis/cfg/loops.h"
#include "analysis/dataflow/def_use.h"
#include "rules/support/code_findings.h"
#include "rules/support/spelling.h"
#include "support/format.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace gcnregs::rules {
namespace {

using analysis::BlockId;
using analysis::DefUse;
using analysis::Function;
using analysis::Site;
using isa::Instruction;
using isa::Property;
using isa::RegisterFile;
using isa::Registers;

/// Decides whether one loop is endless.
class ExitTests {
public:
  ExitTests(const Function& function, BlockId header)
      : function(function), loops(function.cached<analysis::Loops>()), header(header) {}

  /// Whether each way out of the loop rests on a test that comes out the same in every round.
  /// With `judgesLanes` false, a loop that can exit on VCC or EXEC is taken to end.
  bool areInvariant(bool judgesLanes) {
    llvm::SmallVector<BlockId> exits;
    for (const BlockId id : loops.blocksOf(header)) {
      const analysis::Block& block = function.blocks[id];
      if (block.isCall || block.imprecision || block.returns ||
          !budget().spend(1, function.lastOf(block)))
        return false;
      if (!loops.isExit(header, id))
        continue;
      if (function.lastOf(block).opcode().condition >
          (judgesLanes ? isa::Condition::Execnz : isa::Condition::Scc1))
        return false;
      exits.push_back(id);
    }
    std::ranges::sort(exits, std::greater());
    auto testsInvariant = [&](BlockId id) {
      const Instruction& branch = function.lastOf(function.blocks[id]);
      const isa::Condition condition = branch.opcode().condition;
      testsLanes |= condition > isa::Condition::Scc1;
      const isa::Special mask = testsVcc(condition) ? isa::Special::VccLo : isa::Special::ExecLo;
      return isInvariant(
          isa::registersOf(condition > isa::Condition::Scc1 ? mask : isa::Special::Scc),
          {&function, &branch});
    };
    // Every round must pass every exit. If the first round can skip an exit, then the fact that the
    // loop repeats does not show that a later round will not leave through that exit.
    auto isAlwaysPassed = [&](BlockId id) {
      return budget().spend(loops.blocksOf(header).size(), function.lastOf(function.blocks[id])) &&
             loops.isInEveryRound(header, id);
    };
    return llvm::all_of(exits, testsInvariant) && tested.count != 0 &&
           llvm::all_of(exits, isAlwaysPassed);
  }

  Registers tested;        ///< A register that the last exit tests.
  bool testsLanes = false; ///< Some exit tests VCC or EXEC.
  /// The instruction in the loop that sets `tested` anew, or null if there is none.
  const Instruction* reset = nullptr;

private:
  [[nodiscard]] analysis::SearchBudget& budget() const {
    return analysis::SearchBudget::of(function, "endless loops");
  }

  [[nodiscard]] bool isWrittenInLoop(Registers reg) const {
    isa::RegisterSet registers;
    registers.insert(reg);
    return llvm::any_of(loops.blocksOf(header), [&](BlockId id) {
      const analysis::Instructions run = function.instructionsOf(function.blocks[id]);
      return !budget().spend(run.size(), run.front()) ||
             llvm::any_of(run, [&](const Instruction& instruction) {
               return !instruction.isUnderstood() || writesAnyOf(instruction, registers);
             });
    });
  }

  /// Whether the result of an instruction follows from its operands alone.
  static bool isPure(const Instruction& instruction) {
    const isa::Opcode& opcode = instruction.opcode();
    // A source that is neither a register nor a constant is a value of the hardware, such as a
    // clock.
    const isa::Source source = instruction.source(0);
    const bool isOfOneLane = opcode.unit == isa::Unit::Vector && !opcode.isDpp &&
                             !opcode.has(isa::Trait::PermutesLanes) &&
                             !opcode.has(isa::Trait::ReadsFirstLane);
    return (opcode.unit == isa::Unit::Scalar || isOfOneLane) && instruction.form->queues == 0 &&
           !opcode.has(isa::Trait::GetsHardwareRegister) &&
           instruction.operandAt(0).access == isa::Access::Write &&
           (source.isConstant || source.registers.count != 0);
  }

  /// If the loop changes a lane mask only by one instruction that gives the same result when it
  /// runs again, such as an AND with another value, returns that instruction. The `if`s inside the
  /// loop restore EXEC, so they do not count.
  [[nodiscard]] std::optional<Site> soleStepOf(Registers mask, Site reader) const {
    if (!testsLanes || mask.isVector())
      return std::nullopt;
    const Site next = DefUse().lastWrite(
        {{&function, &function.lastOf(function.blocks[loops.closingBlockOf(header)])}}, mask);
    if (next.instruction == nullptr || !loops.contains(header, next.block()))
      return std::nullopt;
    const Instruction& step = *next.instruction;
    const bool isIdempotent = mask.isExec() ? step.form->execChange == isa::ExecChange::Narrows
                                            : step.operation() == isa::Operation::Or &&
                                                  step.reads().overlap(mask) &&
                                                  !step.is(Property::ChangesExec);
    auto isUndisturbed = [&](Site site) {
      const analysis::FoundSites earlier = DefUse().lastWrites({site}, mask, 2, header);
      return llvm::all_of(earlier.sites, [&](Site write) {
        return write.instruction == &step ||
               (mask.isExec() && write.instruction->form->execChange == isa::ExecChange::Restores &&
                write.instruction->operation() == isa::Operation::Or);
      });
    };
    return isIdempotent && isUndisturbed(next) && isUndisturbed(reader) ? std::optional(next)
                                                                        : std::nullopt;
  }

  bool isInvariant(Registers reg, Site reader) {
    llvm::SmallVector<std::pair<Registers, Site>> pending{{reg, reader}};
    llvm::DenseSet<const Instruction*> traced;
    while (!pending.empty()) {
      const auto [source, site] = pending.pop_back_val();
      if (source.isVector() && !tested.isVector() && testsLanes)
        tested = source;
      if (tested.count == 0 && source.file == RegisterFile::Sgpr)
        tested = source;
      if (const std::optional<Site> step = soleStepOf(source, site)) {
        if (traced.insert(step->instruction).second)
          addSources(*step, pending);
        continue;
      }
      const analysis::FoundSites writes = DefUse().lastWrites({site}, source, 2, header);
      if (writes.sites.empty()) {
        if (isWrittenInLoop(source))
          return false;
        continue;
      }
      const Site write = writes.first();
      // The search stops at the loop's header. So `isOpen` means that some path has no write in
      // this round, and brings the value of the previous round.
      if (writes.isOpen || writes.sites.size() > 1 || !loops.contains(header, write.block()) ||
          !isPure(*write.instruction))
        return false;
      if (source == tested && !write.instruction->reads().overlap(source))
        reset = write.instruction;
      if (traced.insert(write.instruction).second)
        addSources(write, pending);
    }
    return true;
  }

  /// Adds the registers that an instruction reads, so that its first source is traced first.
  static void addSources(Site site, llvm::SmallVectorImpl<std::pair<Registers, Site>>& pending) {
    if (site.instruction->opcode().readsExec)
      pending.emplace_back(isa::registersOf(isa::Special::ExecLo), site);
    const size_t earlier = pending.size();
    for (const isa::Operand operand : site.instruction->reads())
      for (unsigned part = 0; part < operand.registers.count; ++part)
        pending.emplace_back(operand.registers.at(part), site);
    std::reverse(pending.begin() + earlier, pending.end());
  }

  const Function& function;
  const analysis::Loops& loops;
  const BlockId header;
};

struct EndlessLoop {
  const Instruction* branch; ///< The branch that closes the loop.
  Registers tested;
  const Instruction* reset;
  bool testsLanes;
};

/// The endless loops of a function. `Function::cached` computes the list once per function.
struct EndlessLoops : std::vector<EndlessLoop> {
  EndlessLoops(const Function& function, bool judgesLanes) {
    if (function.has(Property::IndexesRegisters))
      return;
    const auto& loops = function.cached<analysis::Loops>();
    for (const BlockId header : loops.headers)
      if (ExitTests tests(function, header);
          tests.areInvariant(judgesLanes) && function.cached<analysis::SureBlocks>()[header])
        push_back({&function.lastOf(function.blocks[loops.closingBlockOf(header)]), tests.tested,
                   tests.reset, tests.testsLanes});
  }
};

Diagnostic reportLoop(const Subject& subject, const EndlessLoop& loop) {
  Diagnostic diagnostic{loop.branch->offset,
                        {"invariant-exit", nameOf(loop.tested)},
                        formatted("has a loop that never ends once it repeats: its exit tests "
                                  "{}, which is the same in every round",
                                  nameOf(loop.tested))};
  diagnostic.isCompilerHabit = loop.testsLanes;
  if (loop.reset != nullptr)
    diagnostic.notes.push_back(
        {loop.reset->offset,
         formatted(
             "each round sets {} anew here; move this before the loop, or use another register",
             spelledName(subject, loop.reset->offset, loop.tested))});
  else
    diagnostic.message += "; change that inside the loop";
  return diagnostic;
}

} // namespace

Diagnostics endlessLoop(const Subject& subject) {
  const bool judgesLanes = mayBeHandWritten(subject.kernel);
  Diagnostics diagnostics;
  for (const Function* function : subject.analysis.functions)
    for (const EndlessLoop& loop : function->cached<EndlessLoops>(judgesLanes))
      diagnostics.push_back(reportLoop(subject, loop));
  return diagnostics;
}

} // namespace gcnregs::rules
