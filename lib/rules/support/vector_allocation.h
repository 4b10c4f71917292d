#pragma once

// Offers the diagnostics for code that names VGPRs or AGPRs beyond a count. The rules on the
// allocation of vector registers share them.

#include "rules/rule.h"

namespace gcnregs::rules {

/// Returns the kernel's descriptor if its allocation of vector registers can be judged. Returns
/// null if there is no descriptor, if the kernel changes its allocation while it runs, or if
/// `device-limit` already reports the vector registers.
const Descriptor* fixedAllocation(const Subject& subject);

/// Reports the references to registers of `file` that lie beyond the first `count` vector
/// registers. `predicate` ends the message, after "but only v0-v7 are".
Diagnostics reportVectorsBeyond(const Subject& subject, const Descriptor& descriptor,
                                isa::RegisterFile file, unsigned count, std::string_view predicate);

/// Reports the references to registers of `file` that lie outside the wave's allocation.
Diagnostics reportVectorOverflow(const Subject& subject, const Descriptor& descriptor,
                                 isa::RegisterFile file);

} // namespace gcnregs::rules
