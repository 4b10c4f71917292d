// How many waves fit a compute unit: enough for one workgroup, and no fewer than need be.

#include "analysis/launch/allocation.h"
#include "rules/support/common.h"
#include "support/format.h"

#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>

namespace gcnregs::rules {
namespace {

/// Why a workgroup of `size` work-items cannot be resident, if it cannot.
std::optional<Draft> doesNotFit(const Subject& subject, std::uint64_t size, Field field,
                                std::string_view verb) {
  const Kernel& kernel = subject.kernel;
  const Processor& processor = kernel.processor();
  if (size > processor.maxWorkgroupSize)
    return Draft{field,
                 {"past-device-maximum", size, processor.maxWorkgroupSize},
                 formatted("{} workgroups of {} work-items, but {} runs at most {}", verb, size,
                           processor.name, processor.maxWorkgroupSize)};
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

/// Why the launch that the user has in mind would fail.
std::optional<Draft> refusesLaunch(const Subject& subject) {
  const std::vector<unsigned>& given = subject.kernel.launch.workgroupSize;
  std::vector<std::uint64_t> shape(given.begin(), given.end());
  if (shape.empty())
    return std::nullopt;
  const std::uint64_t size = llvm::product_of(shape);
  const Metadata& metadata = subject.kernel.metadata;
  if (auto draft = doesNotFit(subject, size, Field::Descriptor, "is to run in"))
    return draft;
  if (const std::uint64_t required = metadata.requiredWorkgroupSize.value_or(size);
      required != size)
    return Draft{
        Field::MetadataRequiredWorkgroupSize,
        {"other-size", size, required},
        formatted("is to run in workgroups of {} work-items, but requires {}", size, required)};
  shape.resize(3, 1);
  // One number is a total, in any shape.
  if (const auto& required = metadata.requiredWorkgroupShape;
      given.size() > 1 && metadata.requiredWorkgroupSize && !required.empty() && required != shape)
    return Draft{Field::MetadataRequiredWorkgroupSize,
                 {"other-shape", shape[0], shape[1], shape[2]},
                 formatted("is to run in workgroups of {}, but requires {}",
                           fmt::join(shape, " x "), fmt::join(required, " x "))};
  if (const std::uint64_t most = metadata.maxWorkgroupSize.value_or(0); most != 0 && size > most)
    return Draft{
        Field::MetadataMaxWorkgroupSize,
        {"past-kernel-maximum", size, most},
        formatted("is to run in workgroups of {} work-items, but allows at most {}", size, most)};
  return std::nullopt;
}

/// `device-limit` reports fixed LDS that is too large by itself.
std::optional<Draft> lacksLds(const Kernel& kernel) {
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

/// The least that the kernel could ask for, as a descriptor would encode it.
struct Need {
  unsigned vgprs = 0;
  unsigned sgprs = 0; ///< Numbered ones.
  Resources resources;
};

Need needOf(const Subject& subject, const Descriptor& descriptor) {
  const Kernel& kernel = subject.kernel;
  const Processor& processor = kernel.processor();
  const isa::Footprint& used = subject.analysis.used;
  const RegisterCounts launch = analysis::launchRegisters(kernel, descriptor);
  Need need{std::max(launch.vgprs, analysis::vectorTotal(kernel, descriptor, used)),
            std::max<unsigned>(launch.sgprs, used.sgprs),
            analysis::resourcesOf(kernel, descriptor)};
  // A binary does not say which extras its author meant to reserve, so all are granted.
  const ExtraRegisters extras =
      kernel.declared ? kernel.declared->reserved : ExtraRegisters{true, true, true};
  need.resources.vgprs = std::min(need.vgprs, descriptor.vgprs);
  need.resources.sgprs = std::min(
      encodedSgprs(processor, need.sgprs + occupiedSgprs(processor, extras)), descriptor.sgprs);
  return need;
}

} // namespace

Drafts launchLimit(const Subject& subject) {
  const Metadata& metadata = subject.kernel.metadata;
  if (const auto draft = refusesLaunch(subject))
    return {*draft};
  if (const auto draft = lacksLds(subject.kernel))
    return {*draft};
  if (!metadata.requiredWorkgroupSize)
    return {};
  const std::uint64_t size = *metadata.requiredWorkgroupSize;
  if (auto draft = doesNotFit(subject, size, Field::MetadataRequiredWorkgroupSize, "requires"))
    return {*draft};
  const std::uint64_t maximum = metadata.maxWorkgroupSize.value_or(0);
  if (maximum == 0 || size <= maximum)
    return {};
  return {{Field::MetadataRequiredWorkgroupSize,
           {"required-past-maximum", size, maximum},
           formatted("requires workgroups of {} work-items, but allows at most {}", size, maximum),
           {{Field::MetadataMaxWorkgroupSize,
             formatted(".max_flat_workgroup_size must be at least {}", size)}}}};
}

Drafts oversizedWorkgroup(const Subject& subject) {
  const Metadata& metadata = subject.kernel.metadata;
  // Where the size of the launch is known, the maximum does not matter.
  if (!metadata.maxWorkgroupSize || metadata.requiredWorkgroupSize ||
      !subject.kernel.launch.workgroupSize.empty())
    return {};
  const auto draft =
      doesNotFit(subject, *metadata.maxWorkgroupSize, Field::MetadataMaxWorkgroupSize, "allows");
  return draft ? Drafts{*draft} : Drafts();
}

Drafts stalePgmrsrc(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  if (!kernel.descriptor || !kernel.beforeRsrc1)
    return {};
  Descriptor plain = *kernel.descriptor;
  plain.vgprs = kernel.beforeRsrc1->vgprs;
  plain.sgprs = kernel.beforeRsrc1->sgprs;
  const RegisterCounts meant = analysis::allocationOf(kernel, plain);
  const RegisterCounts given = analysis::allocationOf(kernel, *kernel.descriptor);
  if (given.vgprs == meant.vgprs && given.sgprs == meant.sgprs)
    return {};
  const bool isVector = given.vgprs != meant.vgprs;
  return {{Field::Rsrc1,
           {isVector ? "vgprs" : "sgprs", isVector ? given.vgprs : given.sgprs,
            isVector ? meant.vgprs : meant.sgprs},
           formatted("is allocated {} {} rather than {}, because bits of .pgmrsrc1 are ORed into "
                     "its count; clear the low 10 bits",
                     isVector ? given.vgprs : given.sgprs, isVector ? "VGPRs" : "SGPRs",
                     isVector ? meant.vgprs : meant.sgprs),
           {{isVector ? Field::Vgprs : Field::Sgprs,
             isVector ? statedVgprs(kernel, plain) : statedSgprs(kernel, plain)}}}};
}

Drafts overDeclared(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  if (!kernel.hasLaunchState() || kernel.descriptor->dynamicVgprs || !subject.analysis.isExact() ||
      exceedsVectorLimit(subject) || exceedsScalarLimit(subject) || !stalePgmrsrc(subject).empty())
    return {};
  const Processor& processor = kernel.processor();
  const Descriptor& descriptor = *kernel.descriptor;
  const Need need = needOf(subject, descriptor);
  const Resources stated = analysis::resourcesOf(kernel, descriptor);
  const unsigned waves = occupancyOf(processor, stated).wavesPerSimd;
  const unsigned possible = occupancyOf(processor, need.resources).wavesPerSimd;
  if (possible <= waves)
    return {};

  auto costsWaves = [&](unsigned Resources::* count) {
    Resources mixed = need.resources;
    mixed.*count = stated.*count;
    return occupancyOf(processor, mixed).wavesPerSimd < possible;
  };
  const std::string cost =
      formatted("which cuts occupancy from {} to {} per SIMD", possible, counted(waves, "wave"));
  const Remark sgprAdvice{Field::Sgprs, formatted("{}; the kernel needs {} and its extras",
                                                  statedSgprs(kernel, descriptor), need.sgprs)};
  if (!costsWaves(&Resources::vgprs))
    return {measured({Field::Sgprs,
                      {"sgprs", possible, waves},
                      formatted("asks for more SGPRs than it uses, {}", cost),
                      {sgprAdvice}},
                     Measure::kWaves, waves, possible)};

  Draft draft{Field::Vgprs,
              {"vgprs", need.vgprs, possible, waves},
              formatted("asks for {} VGPRs but needs {}, {}; up to {} would keep all {}",
                        kernel.declared ? kernel.declared->vgprs : descriptor.vgprs, need.vgprs,
                        cost, vgprsForWaves(processor, kernel.waveSize, possible), possible)};
  const isa::Footprint& used = subject.analysis.used;
  const unsigned accumOffset =
      vectorRegisterTotal(processor, std::max<unsigned>(used.vgprs, 1), 1) - 1;
  if (descriptor.accumOffset > accumOffset)
    draft.notes.push_back(
        {Field::AccumOffset, formatted("accum_offset can then be {}", accumOffset)});
  if (costsWaves(&Resources::sgprs))
    draft.notes.push_back(sgprAdvice);
  return {measured(draft, Measure::kWaves, waves, possible)};
}

} // namespace gcnregs::rules
