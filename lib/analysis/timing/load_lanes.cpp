// Follows EXEC from a load on. EXEC starts with all of the load's lanes, and has them again after a
// restore from a mask that was saved then. An instruction that turns off all lanes which are on, as
// the start of an `else` does, then leaves none of them.

#include "analysis/timing/load_lanes.h"

#include "isa/exec_change.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::analysis {
namespace {

/// Whether a function has an instruction that `turnsToOtherLanes`, cached for each function.
struct TurnsToOtherLanes {
  explicit TurnsToOtherLanes(const Function& function)
      : value(function.has(isa::Property::ChangesExec) &&
              llvm::any_of(function.instructions, isa::turnsToOtherLanes)) {}
  bool value;
};

} // namespace

LoadLanes LoadLanes::atLoadIn(const Function& function) {
  LoadLanes lanes;
  if (function.hardware->loadsLeaveOtherLanesFree() && function.cached<TurnsToOtherLanes>().value)
    lanes.exec = Exec::HasAll;
  return lanes;
}

void LoadLanes::execute(const Instruction& instruction) {
  const Exec before = exec;
  const bool isMove = instruction.operation() == isa::Operation::Move;
  const isa::Registers source = instruction.source(0).registers;
  if (instruction.is(isa::Property::ChangesExec)) {
    if (before == Exec::HasAll && turnsToOtherLanes(instruction))
      exec = Exec::HasNone;
    else if (isMove && isWholeExec(instruction.result()) && source.count != 0 &&
             source == savedMask)
      exec = Exec::HasAll;
    else if (before != Exec::HasNone || instruction.form->execChange != isa::ExecChange::Narrows)
      exec = Exec::Unknown;
  }
  if (instruction.writes().overlap(savedMask) ||
      instruction.opcode().has(isa::Trait::WritesAnySgpr))
    savedMask = {};
  const bool saves = isMove ? isWholeExec(source)
                            : instruction.opcode().has(isa::Trait::SavesExec) &&
                                  instruction.operation() == isa::Operation::And;
  if (before == Exec::HasAll && saves && instruction.result().count == 2 &&
      !instruction.result().isExec())
    savedMask = instruction.result();
}

bool LoadLanes::areMissedBy(const Instruction& instruction) const {
  const isa::Opcode& opcode = instruction.opcode();
  return exec == Exec::HasNone && opcode.unit == isa::Unit::Vector && opcode.readsExec &&
         opcode.operation != isa::Operation::WriteLane && !opcode.has(isa::Trait::SwapsLanes);
}

} // namespace gcnregs::analysis
