// oversized-workgroup: the metadata allows a workgroup size that could not start on the device. It
// is only a warning, since the program may never ask for that size.

#include "rules/support/workgroup_fit.h"

namespace gcnregs::rules {

Diagnostics oversizedWorkgroup(const Subject& subject) {
  const Metadata& metadata = subject.kernel.metadata;
  // Where the size of the launch is known, the maximum does not matter.
  if (!metadata.maxWorkgroupSize || metadata.requiredWorkgroupSize ||
      !subject.kernel.launch.workgroupSize.empty())
    return {};
  const auto diagnostic =
      doesNotFit(subject, *metadata.maxWorkgroupSize, Field::MetadataMaxWorkgroupSize, "allows");
  return diagnostic ? Diagnostics{*diagnostic} : Diagnostics();
}

} // namespace gcnregs::rules
