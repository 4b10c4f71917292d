#pragma once

// The effect of one instruction on the taints, which mark the undefined bits of registers.

#include "analysis/undefined/undefined_domain.h"

namespace gcnregs::analysis {

/// Updates `state` for an instruction that may read undefined bits, so that its results inherit
/// them. Returns the first effect that those bits have in this instruction, such as forming an
/// address.
std::optional<UndefinedEffect> passTaintsOn(Taints& state, const Instruction& instruction,
                                            const Function& function,
                                            const UndefinedPolicy& policy);

} // namespace gcnregs::analysis
