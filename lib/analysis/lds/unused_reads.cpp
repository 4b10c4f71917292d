// Follows the result of a read along the path that its wave took. The state is the set of registers
// that hold something computed from it. Where the path ends before the kernel does, any later use
// of such a register counts as an effect.

#include "analysis/lds/unused_reads.h"

#include "analysis/dataflow/def_use.h"

namespace gcnregs::analysis {
namespace {

bool hasEffect(const Instruction& instruction) {
  return instruction.opcode().space != isa::Space::None || instruction.flow() != isa::Flow::Next ||
         instruction.is(isa::Property::ChangesExec) || instruction.form->writesEnd == 0 ||
         instruction.result().contains(isa::Special::M0);
}

/// Moves the taint over one instruction. Returns whether the instruction gives it an effect.
/// An instruction that may not have run clears no taint.
bool passTaint(RegisterSet& tainted, const Instruction& instruction, bool hasSurelyRun) {
  const bool isTainted = std::ranges::any_of(instruction.reads(), [&](isa::Operand operand) {
    return tainted.overlaps(operand.registers);
  });
  for (const isa::Operand operand : instruction.writes())
    if (isTainted || (hasSurelyRun && operand.access == isa::Access::Write))
      tainted.assign(slotOf(operand.registers), operand.registers.count, isTainted);
  return isTainted && hasEffect(instruction);
}

} // namespace

bool reachesEffect(const LdsSlice& slice, const Instruction& read, std::span<const Visit> path) {
  if (read.result().count == 0) // It is a copy from LDS to memory.
    return true;
  const Function& function = slice.function;
  RegisterSet tainted;
  tainted.insert(read.result());
  auto hasEffectIn = [&](Instructions run, bool hasSurelyRun) {
    return std::ranges::any_of(run, [&](const Instruction& instruction) {
      return namesAnyOf(instruction, tainted) && passTaint(tainted, instruction, hasSurelyRun);
    });
  };
  for (const Visit& visit : path) {
    const Block& block = function.blocks[visit.block];
    const Instructions run = function.instructionsOf(block);
    if (hasEffectIn(&visit == path.data() ? Instructions(&read + 1, &run.back() + 1) : run, true))
      return true;
    if (tainted.empty() || block.isCall)
      return !tainted.empty();
    if (visit.skipsToJoin && &visit != &path.back() &&
        std::ranges::any_of(slice.control.blocksBeforeJoinOf(visit.block), [&](BlockId id) {
          return hasEffectIn(function.instructionsOf(function.blocks[id]), false);
        }))
      return true;
  }
  const Site last{&function, &function.lastOf(function.blocks[path.back().block])};
  return !DefUse().nextRead({last, true}, tainted, Overwrites::Any).isSurelyNone();
}

} // namespace gcnregs::analysis
