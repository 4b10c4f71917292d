#pragma once

// What the rules on the allocation of VGPRs and AGPRs share.

#include "rules/rule.h"

namespace gcnregs::rules {

/// The kernel's descriptor. It is null if the allocation cannot be judged, because the kernel
/// changes it while it runs, or because `device-limit` has the registers to report.
const Descriptor* fixedAllocation(const Subject& subject);

/// Reports the references to registers of `file` that lie beyond the first `count` vector
/// registers. `predicate` ends the message, after "but only v0-v7 are".
Diagnostics reportVectorsBeyond(const Subject& subject, const Descriptor& descriptor,
                                isa::RegisterFile file, unsigned count, std::string_view predicate);

/// Reports the references to registers of `file` that lie outside the wave's allocation.
Diagnostics reportVectorOverflow(const Subject& subject, const Descriptor& descriptor,
                                 isa::RegisterFile file);

} // namespace gcnregs::rules
