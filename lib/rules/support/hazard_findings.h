#pragma once

// What `hazard` and `strict-hazard` share. Each pair of instructions that stand too close belongs
// to exactly one of the two rules.

#include "rules/rule.h"

namespace gcnregs::rules {

enum class HazardRule : std::uint8_t { Default, Strict };

/// Reports the close pairs of a kernel that belong to one of the two rules.
Diagnostics reportClosePairs(const Subject& subject, HazardRule rule);

/// Reports the lone hazards of a kernel that belong to one of the two rules.
Diagnostics reportLoneHazards(const Subject& subject, HazardRule rule);

/// The instructions of a cure, which the hazard tables separate by line ends.
std::vector<std::string> linesOf(std::string_view cure);

} // namespace gcnregs::rules
