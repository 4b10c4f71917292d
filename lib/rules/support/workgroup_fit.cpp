// Decides whether a workgroup of a given size can start. All of its waves have to be resident on
// one compute unit at once. So it cannot start if it is larger than the device allows, or if the
// VGPRs of its waves do not fit together.

#include "rules/support/workgroup_fit.h"

#include "analysis/launch/allocation.h"
#include "rules/support/common.h"
#include "support/format.h"

namespace gcnregs::rules {

std::optional<Diagnostic> doesNotFit(const Subject& subject, std::uint64_t size, Field field,
                                     std::string_view verb) {
  const Kernel& kernel = subject.kernel;
  const Processor& processor = kernel.processor();
  if (size > processor.maxWorkgroupSize)
    return Diagnostic{field,
                      {"past-device-maximum", size, processor.maxWorkgroupSize},
                      formatted("{} workgroups of {} work-items, but {} runs at most {}", verb,
                                size, processor.name, processor.maxWorkgroupSize)};
  if ((kernel.descriptor && kernel.descriptor->splitWorkgroups) || exceedsVectorLimit(subject))
    return std::nullopt;
  Resources resources = analysis::leastResourcesOf(kernel, subject.analysis.used);
  resources.workgroupSize = static_cast<unsigned>(size);
  const unsigned largest = largestWorkgroup(processor, resources);
  if (size <= largest)
    return std::nullopt;
  return measured(
      {field,
       {"too-many-vgprs", size, allocatedVgprs(processor, kernel.waveSize, resources.vgprs),
        largest},
       formatted("{} workgroups of {} work-items, but with {} VGPRs per wave at most {} fit", verb,
                 size, allocatedVgprs(processor, kernel.waveSize, resources.vgprs), largest),
       {{Field::Vgprs,
         formatted("{}; {} work-items fit with at most {}",
                   kernel.descriptor ? statedVgprs(kernel, *kernel.descriptor)
                                     : formatted("{} VGPRs are referenced", resources.vgprs),
                   size, vgprsForWorkgroup(processor, resources))}}},
      "work-items that do not fit", size - largest);
}

} // namespace gcnregs::rules
