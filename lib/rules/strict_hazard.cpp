// strict-hazard: two instructions stand closer than LLVM would put them, in a way that shipped
// kernels often do too. It reports all the close pairs that `hazard` leaves out, and is off by
// default.

#include "rules/support/graded_pairs.h"

namespace gcnregs::rules {

Diagnostics strictHazard(const Subject& subject) {
  return reportHazards(subject, HazardRule::Strict);
}

} // namespace gcnregs::rules
