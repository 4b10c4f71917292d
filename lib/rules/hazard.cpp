// hazard: two instructions stand closer than the hardware allows, and it does not stall between
// them by itself. The tables in isa/ have the pairs with their distances, and the hazards of single
// instructions. This rule reports the rows that shipped kernels respect.

#include "rules/support/hazard_findings.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::rules {

Diagnostics hazard(const Subject& subject) {
  Diagnostics diagnostics = reportClosePairs(subject, HazardRule::Default);
  llvm::append_range(diagnostics, reportLoneHazards(subject, HazardRule::Default));
  return diagnostics;
}

} // namespace gcnregs::rules
