#pragma once

// Offers the values that a fix gives to a kernel's register counts and related settings. All values
// are in the form in which the source writes them.

#include "rules/rule.h"

namespace gcnregs::rules {

/// A setting of a kernel, and the value that the source should give it.
struct Assignment {
  Field field;
  std::int64_t value = 0;
};

/// Returns the settings that have to change for this kind of fix, with their new values. The list
/// is empty if the fix cannot be made.
std::vector<Assignment> assignmentsFor(const Subject& subject, CountFix countFix);

std::optional<std::int64_t> currentValue(const Kernel& kernel, Field field);

/// Whether the assignment is safe to make: the device must have the registers that it asks for, and
/// the workgroup sizes that the kernel states and that fit without it must still fit.
bool canTake(const Kernel& kernel, Assignment assignment);

} // namespace gcnregs::rules
