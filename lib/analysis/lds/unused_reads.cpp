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
bool passTaint(RegisterSet& tainted, const Instruction& instruction) {
  const bool isTainted = std::ranges::any_of(instruction.reads(), [&](isa::Operand operand) {
    return tainted.overlaps(operand.registers);
  });
  for (const isa::Operand operand : instruction.writes())
    if (isTainted || operand.access == isa::Access::Write)
      tainted.assign(slotOf(operand.registers), operand.registers.count, isTainted);
  return isTainted && hasEffect(instruction);
}

} // namespace

bool reachesEffect(const Function& function, const Instruction& read,
                   std::span<const BlockId> path) {
  if (read.result().count == 0) // It is a copy from LDS to memory.
    return true;
  RegisterSet tainted;
  tainted.insert(read.result());
  for (const BlockId& id : path) {
    const Block& block = function.blocks[id];
    Instructions run = function.instructionsOf(block);
    if (&id == path.data())
      run = {&read + 1, &run.back() + 1};
    for (const Instruction& instruction : run)
      if (namesAnyOf(instruction, tainted) && passTaint(tainted, instruction))
        return true;
    if (tainted.empty() || block.isCall)
      return !tainted.empty();
  }
  const Site last{&function, &function.lastOf(function.blocks[path.back()])};
  return !DefUse().nextRead({last, true}, tainted, Overwrites::Any).isSurelyNone();
}

} // namespace gcnregs::analysis
