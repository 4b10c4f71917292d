#pragma once

#include "isa/describe.h"

namespace gcnregs::isa {

/// Corrects which operands are read, written and kept, and says what depends on what.
void describeDataFlow(Description& description);

/// Says what the instruction does to EXEC, and for which wave size it is written.
void describeExecChange(Description& description);

} // namespace gcnregs::isa
