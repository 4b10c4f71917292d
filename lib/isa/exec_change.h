#pragma once

#include "isa/instruction.h"

namespace gcnregs::isa {

/// Records in `form` how the instruction changes EXEC and which wave size it is written for. The
/// form's opcode, operands and sources must already be filled in.
void describeExecChange(Form& form);

/// Whether the instruction has EXEC, or a half of EXEC, as an explicit operand.
bool namesExec(const Instruction& instruction);

/// `s_andn2_saveexec` swaps the lanes of an `if` for those of its `else`.
inline bool isElse(const Instruction& instruction) {
  return instruction.opcode().has(Trait::SavesExec) &&
         instruction.form->execChange == ExecChange::Restores &&
         instruction.operation() != Operation::Or;
}

inline bool copiesExec(const Instruction& instruction) {
  return instruction.operation() == Operation::Move && instruction.source(0).registers.isExec();
}

inline bool isWholeExec(Registers registers) {
  return registers == registersOf(Special::ExecLo, 2);
}

/// Whether the instruction is `s_andn2_b64 exec, MASK, exec`, with which older compilers start an
/// `else`.
inline bool turnsToOtherLanes(const Instruction& instruction) {
  return instruction.operation() == Operation::AndNot && isWholeExec(instruction.result()) &&
         isWholeExec(instruction.source(1).registers);
}

} // namespace gcnregs::isa
