#pragma once

#include "rules/rule.h"

namespace gcnregs::rules {

// The values that a source should hold. All are in the form in which the source writes them.

struct Assignment {
  Field field;
  std::int64_t value = 0;
};

/// The settings that have to change for a countFix. None if it cannot be made.
std::vector<Assignment> assignmentsFor(const Subject& subject, CountFix countFix);

std::optional<std::int64_t> currentValue(const Kernel& kernel, Field field);

/// Whether the device has room for it, and the workgroups that fitted still do.
bool canTake(const Kernel& kernel, Assignment assignment);

} // namespace gcnregs::rules
