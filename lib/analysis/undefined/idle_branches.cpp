// An undefined value may steer a branch and still do no harm. Tensile remaps a workgroup id that it
// has not set yet, and then overwrites the result. A branch is idle if its paths only compute
// registers until they meet again, and nothing reads those registers afterwards.

#include "analysis/undefined/idle_branches.h"

#include "analysis/dataflow/def_use.h"
#include "analysis/dataflow/exec_state.h"

namespace gcnregs::analysis {
namespace {

/// Whether an instruction has no effect other than on the registers that it writes.
bool onlyComputes(const Instruction& instruction) {
  const isa::Opcode& opcode = instruction.opcode();
  if (!instruction.isUnderstood() || instruction.form->queues != 0 ||
      instruction.is(isa::Property::IndexesRegisters))
    return false;
  return instruction.form->writesEnd != 0 || instruction.flow() == isa::Flow::Branch ||
         instruction.flow() == isa::Flow::ConditionalBranch || opcode.has(isa::Trait::DelaysAlu) ||
         opcode.waitKind == isa::WaitKind::Nop || opcode.waitKind == isa::WaitKind::Alu;
}

} // namespace

std::optional<BranchRegion> idleRegionOf(const Function& function, BlockId branch) {
  std::optional<BranchRegion> region = regionOf(function, branch);
  if (!region)
    return std::nullopt;
  const unsigned atJoin = function.blocks[region->join].first;
  RegisterSet written;
  for (const BlockId id : region->blocks) {
    for (const Instruction& instruction : function.instructionsOf(function.blocks[id])) {
      if (!onlyComputes(instruction))
        return std::nullopt;
      for (const isa::Operand operand : instruction.writes()) {
        if (hasVisibleReaders(operand.registers))
          written.insert(operand.registers);
        else if (!operand.registers.isExec() ||
                 function.summarized<ExecStates>().before(atJoin) == Lanes::Some)
          return std::nullopt;
      }
    }
  }
  // A branch that skips no computation at all has a purpose that the code does not show, so it does
  // not count as idle.
  const Point join{{&function, &function.instructions[atJoin]}};
  if (written.empty() || !DefUse(Calls::Follow).nextRead(join, written).isSurelyNone())
    return std::nullopt;
  return region;
}

} // namespace gcnregs::analysis
