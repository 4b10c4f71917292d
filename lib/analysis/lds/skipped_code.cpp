// Looks at each step of the slice that lies between the branch and its join, in any order.

#include "analysis/lds/skipped_code.h"

namespace gcnregs::analysis {

SkippedCode::SkippedCode(LdsSlice& slice, BlockId branch)
    : canBeSkipped(slice.control.joinOf(branch).has_value()) {
  using Kind = SliceStep::Kind;
  RegisterSet isListed;
  auto add = [&](const SliceStep& step) {
    const isa::ExecChange change = step.instruction->form->execChange;
    canBeSkipped &= step.kind < Kind::Barrier;
    hasBarrier |= step.kind == Kind::Barrier;
    changesCounts |=
        step.queues != 0 || (step.kind == Kind::Wait && slice.waits[step.index].named != 0);
    changesExec |= change != isa::ExecChange::None;
    mayReachOtherLanes |= change == isa::ExecChange::Other ||
                          step.instruction->operation() == isa::Operation::WriteLane;
    if (step.kind == Kind::Access)
      accesses.push_back(step.index);
    for (unsigned rest = step.used.operands; rest != 0; rest &= rest - 1) {
      const isa::Registers registers =
          step.instruction->operandAt(std::countr_zero(rest)).registers;
      if (isListed.within(slotOf(registers), registers.count) != RegisterSet::ones(registers.count))
        written.push_back(registers);
      isListed.insert(registers);
    }
  };
  for (const BlockId id : slice.control.blocksBeforeJoinOf(branch)) {
    const Block& block = slice.function.blocks[id];
    canBeSkipped &= !block.isCall && !block.imprecision;
    if (slice.blocks[id].isInSlice)
      std::ranges::for_each(slice.stepsOf(id), add);
  }
}

} // namespace gcnregs::analysis
