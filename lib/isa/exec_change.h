#pragma once

#include "isa/instruction.h"

namespace gcnregs::isa {

/// Adds what a form does to EXEC, and for which wave size it is written. All else is filled in.
void describeExecChange(Form& form);

/// Whether it names EXEC, or any part of it, as an operand.
bool namesExec(const Instruction& instruction);

} // namespace gcnregs::isa
