#pragma once

#include "analysis/undefined/undefined_domain.h"

namespace gcnregs::analysis {

/// Passes taints through an instruction that may read one, and gives the first effect that has.
std::optional<UnsetEffect> passTaintsOn(Taints& state, const Instruction& instruction,
                                        const Function& function, const UnsetPolicy& policy);

} // namespace gcnregs::analysis
