// over-declared: the kernel asks for so many more registers than it uses that fewer waves fit a
// SIMD. The rule computes the occupancy twice, with the stated counts and with the least that the
// code needs. It keeps quiet unless all of the code is known.

#include "analysis/launch/allocation.h"
#include "rules/support/common.h"
#include "support/format.h"
#include "support/text.h"

namespace gcnregs::rules {
namespace {

/// The least that the kernel could ask for, as a descriptor would encode it.
struct Need {
  unsigned vgprs = 0;
  unsigned sgprs = 0; ///< The numbered SGPRs, without extra registers such as VCC.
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
  // A binary does not say which extra registers (VCC, XNACK_MASK, FLAT_SCRATCH) its author meant to
  // reserve, so all three count as needed.
  const ExtraRegisters extras =
      kernel.declared ? kernel.declared->reserved : ExtraRegisters{true, true, true};
  need.resources.vgprs = std::min(need.vgprs, descriptor.vgprs);
  need.resources.sgprs = std::min(
      encodedSgprs(processor, need.sgprs + occupiedSgprs(processor, extras)), descriptor.sgprs);
  return need;
}

} // namespace

Diagnostics overDeclared(const Subject& subject) {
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

  Diagnostic diagnostic{Field::Vgprs,
                        {"vgprs", need.vgprs, possible, waves},
                        formatted("asks for {} VGPRs but needs {}, {}; up to {} would keep all {}",
                                  kernel.declared ? kernel.declared->vgprs : descriptor.vgprs,
                                  need.vgprs, cost,
                                  vgprsForWaves(processor, kernel.waveSize, possible), possible)};
  // LLVM raises the count to the least that gives the occupancy which it expects
  // (`getMinNumVGPRs`). With LDS, that rests on a workgroup size which the file need not state.
  diagnostic.isCompilerHabit = descriptor.ldsBytes != 0 && !kernel.metadata.requiredWorkgroupSize;
  const isa::Footprint& used = subject.analysis.used;
  const unsigned accumOffset =
      vectorRegisterTotal(processor, std::max<unsigned>(used.vgprs, 1), 1) - 1;
  if (descriptor.accumOffset > accumOffset)
    diagnostic.notes.push_back(
        {Field::AccumOffset, formatted("accum_offset can then be {}", accumOffset)});
  if (costsWaves(&Resources::sgprs))
    diagnostic.notes.push_back(sgprAdvice);
  return {measured(diagnostic, Measure::kWaves, waves, possible)};
}

} // namespace gcnregs::rules
