#pragma once

#include "analysis/undefined/undefined_domain.h"

namespace gcnregs::analysis {

/// Passes taints through an instruction that may read one, and gives the first effect that has.
std::optional<UndefinedEffect> passTaintsOn(Taints& state, const Instruction& instruction,
                                            const Function& function,
                                            const UndefinedPolicy& policy);

} // namespace gcnregs::analysis
