// scratch-disabled: the code accesses scratch, but the descriptor gives the kernel none. Either its
// private segment is off, or the size of that segment is 0.

#include "rules/support/scratch_access.h"

namespace gcnregs::rules {

using isa::Instruction;
using isa::Property;

Diagnostics scratchDisabled(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  if (!kernel.hasLaunchState())
    return {};
  const Descriptor& descriptor = *kernel.descriptor;
  const bool hasSize =
      descriptor.scratchBytes != 0 || descriptor.dynamicStack || kernel.metadata.scratchBytes > 0U;
  if (hasSize && descriptor.inputs.privateSegment)
    return {};
  const Instruction* access = subject.analysis.first(Property::AccessesScratch);
  if (access == nullptr || bringsOwnScratch(subject))
    access = findScratchBufferAccess(subject);
  // Code that asks where scratch lies is testing a generic pointer. It accesses scratch only if
  // that pointer leads there, which it cannot in a kernel that has none.
  if (access == nullptr || subject.analysis.has(Property::ReadsScratchAperture))
    return {};

  Diagnostic diagnostic{access->offset, {"no-scratch"}, "accesses scratch, but asks for none"};
  if (!descriptor.inputs.privateSegment)
    diagnostic.notes.push_back({Field::PrivateSegment, "the private segment is off; enable it"});
  if (!hasSize)
    diagnostic.notes.push_back(
        {Field::ScratchBytes,
         "the private segment's size is 0; give the bytes that a work-item uses"});
  return {diagnostic};
}

} // namespace gcnregs::rules
