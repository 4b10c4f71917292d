// agpr-overflow: the code names an AGPR that the wave was not allocated. The highest AGPR of all
// reachable code is compared with what the allocation leaves above accum_offset.

#include "analysis/launch/allocation.h"
#include "rules/support/vector_allocation.h"

namespace gcnregs::rules {

using isa::RegisterFile;

Diagnostics agprOverflow(const Subject& subject) {
  const Descriptor* descriptor = fixedAllocation(subject);
  if (descriptor == nullptr)
    return {};
  const unsigned allocated = analysis::allocationOf(subject.kernel, *descriptor).vgprs;
  // If the VGPRs overflow too, vgpr-overflow already asks for a higher count.
  if (subject.analysis.used.vgprs > allocated)
    return {};
  return reportVectorOverflow(subject, *descriptor, RegisterFile::Agpr);
}

} // namespace gcnregs::rules
