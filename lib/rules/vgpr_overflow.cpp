// vgpr-overflow: the code names a VGPR that the wave was not allocated. The highest VGPR of all
// reachable code is compared with the descriptor's count, rounded up as the hardware rounds it.

#include "rules/support/vector_allocation.h"

namespace gcnregs::rules {

using isa::RegisterFile;

Diagnostics vgprOverflow(const Subject& subject) {
  const Descriptor* descriptor = fixedAllocation(subject);
  if (descriptor == nullptr)
    return {};
  return reportVectorOverflow(subject, *descriptor, RegisterFile::Vgpr);
}

} // namespace gcnregs::rules
