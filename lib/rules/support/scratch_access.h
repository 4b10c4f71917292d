#pragma once

// Tells how a kernel's code reaches scratch memory, for `scratch-disabled` and `scratch-overrun`.

#include "rules/rule.h"

namespace gcnregs::rules {

/// The first buffer access of the kernel's own code that goes through the scratch resource of the
/// launch. It is null if there is none.
const isa::Instruction* findScratchBufferAccess(const Subject& subject);

/// Whether the code points FLAT_SCRATCH at memory of its own, which it may do where the hardware
/// does not set that register.
bool bringsOwnScratch(const Subject& subject);

} // namespace gcnregs::rules
