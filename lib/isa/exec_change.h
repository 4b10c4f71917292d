#pragma once

#include "isa/instruction.h"

namespace gcnregs::isa {

/// Records in `form` how the instruction changes EXEC and which wave size it is written for. The
/// form's opcode, operands and sources must already be filled in.
void describeExecChange(Form& form);

/// Whether the instruction has EXEC, or a half of EXEC, as an explicit operand.
bool namesExec(const Instruction& instruction);

} // namespace gcnregs::isa
