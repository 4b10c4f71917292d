// hazard: two instructions stand closer than the hardware allows, and it does not stall between
// them by itself. The table in isa/hazards.h has the pairs and their distances. This rule reports
// the rows that shipped kernels respect; support/graded_pairs.cpp decides which those are.

#include "rules/support/graded_pairs.h"

namespace gcnregs::rules {

Diagnostics hazard(const Subject& subject) { return reportHazards(subject, HazardRule::Default); }

} // namespace gcnregs::rules
