#pragma once

// Offers the rules that judge a kernel on a device that it was not built for, where
// HSA_OVERRIDE_GFX_VERSION makes the runtime load it.

#include "rules/registry.h"

namespace gcnregs::rules {

/// The rules that look for reasons not to run a kernel on `Subject::onRealDevice`. They report only
/// faults that the kernel does not also have on its own processor. The `compat` command runs these
/// rules, and `check` does not.
std::span<const Rule> overrideRules();

} // namespace gcnregs::rules
