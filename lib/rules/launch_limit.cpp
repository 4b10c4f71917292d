// launch-limit: a launch that is known would fail. The workgroup size and the added LDS come from
// the user's options, or the size comes from what the metadata requires. They are compared with the
// device's limits and with the rest of the metadata. Only the first obstacle is reported.

#include "rules/support/workgroup_fit.h"
#include "support/format.h"

#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>

namespace gcnregs::rules {
namespace {

/// Reports why a launch with the workgroup size that the user gave would fail. The result is empty
/// if the user gave no size, or if nothing speaks against that size.
std::optional<Diagnostic> refusesLaunch(const Subject& subject) {
  const std::vector<unsigned>& given = subject.kernel.launch.workgroupSize;
  std::vector<std::uint64_t> shape(given.begin(), given.end());
  if (shape.empty())
    return std::nullopt;
  const std::uint64_t size = llvm::product_of(shape);
  const Metadata& metadata = subject.kernel.metadata;
  if (auto diagnostic = doesNotFit(subject, size, Field::Descriptor, "is to run in"))
    return diagnostic;
  if (const std::uint64_t required = metadata.requiredWorkgroupSize.value_or(size);
      required != size)
    return Diagnostic{
        Field::MetadataRequiredWorkgroupSize,
        {"other-size", size, required},
        formatted("is to run in workgroups of {} work-items, but requires {}", size, required)};
  shape.resize(3, 1);
  // If the user gave a single number, it is the total of work-items and matches any shape.
  if (const auto& required = metadata.requiredWorkgroupShape;
      given.size() > 1 && metadata.requiredWorkgroupSize && !required.empty() && required != shape)
    return Diagnostic{Field::MetadataRequiredWorkgroupSize,
                      {"other-shape", shape[0], shape[1], shape[2]},
                      formatted("is to run in workgroups of {}, but requires {}",
                                fmt::join(shape, " x "), fmt::join(required, " x "))};
  if (const std::uint64_t most = metadata.maxWorkgroupSize.value_or(0); most != 0 && size > most)
    return Diagnostic{
        Field::MetadataMaxWorkgroupSize,
        {"past-kernel-maximum", size, most},
        formatted("is to run in workgroups of {} work-items, but allows at most {}", size, most)};
  return std::nullopt;
}

/// Reports a kernel whose fixed LDS and the LDS added at launch together exceed the device's limit.
/// Fixed LDS that is too large by itself is left to `device-limit`.
std::optional<Diagnostic> lacksLds(const Kernel& kernel) {
  const Processor& processor = kernel.processor();
  const std::uint64_t fixed = kernel.descriptor ? kernel.descriptor->ldsBytes : 0;
  const std::uint64_t added = kernel.launch.ldsBytes.value_or(0);
  if (fixed > processor.maxLdsPerWorkgroup || fixed + added <= processor.maxLdsPerWorkgroup)
    return std::nullopt;
  return measured({Field::LdsBytes,
                   {"lds", fixed + added, added},
                   formatted("is to run with {} bytes of LDS, {} of them added at launch, but a "
                             "workgroup on {} can have at most {}",
                             fixed + added, added, processor.name, processor.maxLdsPerWorkgroup)},
                  "lds", fixed + added, processor.maxLdsPerWorkgroup);
}

} // namespace

Diagnostics launchLimit(const Subject& subject) {
  const Metadata& metadata = subject.kernel.metadata;
  if (const auto diagnostic = refusesLaunch(subject))
    return {*diagnostic};
  if (const auto diagnostic = lacksLds(subject.kernel))
    return {*diagnostic};
  if (!metadata.requiredWorkgroupSize)
    return {};
  const std::uint64_t size = *metadata.requiredWorkgroupSize;
  if (auto diagnostic = doesNotFit(subject, size, Field::MetadataRequiredWorkgroupSize, "requires"))
    return {*diagnostic};
  const std::uint64_t maximum = metadata.maxWorkgroupSize.value_or(0);
  if (maximum == 0 || size <= maximum)
    return {};
  return {{Field::MetadataRequiredWorkgroupSize,
           {"required-past-maximum", size, maximum},
           formatted("requires workgroups of {} work-items, but allows at most {}", size, maximum),
           {{Field::MetadataMaxWorkgroupSize,
             formatted(".max_flat_workgroup_size must be at least {}", size)}}}};
}

} // namespace gcnregs::rules
