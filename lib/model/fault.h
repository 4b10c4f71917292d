#pragma once

// A fault is what a rule finds: one cause, at one place or at many. The places stay apart until
// comments and baselines have hidden the known ones. What is left of each fault is then folded into
// one finding, so a new place is never hidden behind an old one.

#include "gcnregs/model/finding.h"

namespace gcnregs {

/// One place of a fault.
struct Occurrence {
  Finding finding;
  /// The `Finding::cause` of another fault that would explain this place. While the kernel has a
  /// finding with that cause, this place is not reported.
  std::string symptomOf = {};
  /// The index of the note that names the macro call which causes this place, if one call does. The
  /// finding moves there only when it is folded, since baselines know it by its instruction.
  std::optional<unsigned> guiltyCall = {};
};

struct Fault {
  std::vector<Occurrence> occurrences; ///< The places of the fault, in the order of the code.
  /// The number of further places that are not in `occurrences`. Places are left unlisted only if
  /// no comment or baseline could hide the listed ones.
  unsigned unlisted = 0;
  bool hasUserLevel = false; ///< The user chose the fault's severity, so nothing may change it.
};

/// Returns one finding for each fault that still has a place. The finding points at the first
/// place, counts the other places, and includes their fixes.
std::vector<Finding> foldFaults(std::vector<Fault> faults);

/// Sorts each kernel's findings by line, or in a binary by address. The kernels keep their order.
void sortByPlace(std::vector<Finding>& findings);

} // namespace gcnregs
