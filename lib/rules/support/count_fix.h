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

/// What the code and the launch need of the vector registers. Messages and fixes both use this, so
/// that they give the same numbers.
struct VectorNeeds {
  unsigned total = 0;
  std::optional<unsigned> accumOffset; ///< The offset with which `total` is enough.
};

/// `mayLower` allows accum_offset to drop to what the VGPRs need.
VectorNeeds vectorNeedsOf(const Subject& subject, bool mayLower = false);

/// The numbered SGPRs that the code and the launch need.
unsigned neededSgprs(const Subject& subject);

/// The value that the source gives a setting today, if it is a setting that a fix can change.
std::optional<std::int64_t> currentValue(const Kernel& kernel, Field field);

/// Whether the assignment is safe to make: the device must have the registers that it asks for, and
/// the workgroup sizes that the kernel states and that fit without it must still fit.
bool canTake(const Kernel& kernel, Assignment assignment);

} // namespace gcnregs::rules
