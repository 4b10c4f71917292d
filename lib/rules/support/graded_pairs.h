#pragma once

// What `hazard` and `strict-hazard` share. Each pair of instructions that stand too close belongs
// to exactly one of the two rules.

#include "rules/rule.h"

namespace gcnregs::rules {

enum class HazardRule : std::uint8_t { Default, Strict };

/// Reports the close pairs of a kernel that belong to one of the two rules.
Diagnostics reportHazards(const Subject& subject, HazardRule rule);

} // namespace gcnregs::rules
