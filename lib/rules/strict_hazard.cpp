// strict-hazard: two instructions stand closer than LLVM would put them, in a way that shipped
// kernels often do too. It reports all the hazards that `hazard` leaves out, and the waits of
// gfx12's modes that `missing-wait` leaves out. It is off by default.

#include "rules/support/hazard_findings.h"
#include "rules/support/wait_faults.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::rules {

Diagnostics strictHazard(const Subject& subject) {
  Diagnostics diagnostics = reportClosePairs(subject, HazardRule::Strict);
  llvm::append_range(diagnostics, reportLoneHazards(subject, HazardRule::Strict));
  llvm::append_range(diagnostics, reportEarlyUses(subject, WaitScope::Strict));
  return diagnostics;
}

} // namespace gcnregs::rules
