// The limits that the user set.

#include "analysis/allocation.h"
#include "rules/rule.h"
#include "support/format.h"
#include "support/text.h"

namespace gcnregs::rules {
namespace {

/// What the kernel takes. A binary's count is rounded, so the code gives it where the two agree.
unsigned vgprsOf(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  const isa::Footprint& used = subject.analysis.used;
  if (!kernel.descriptor)
    return vectorRegisterTotal(kernel.processor(), used.vgprs, used.agprs);
  const unsigned span = analysis::vectorSpan(*kernel.descriptor, used);
  if (kernel.declared)
    return std::max(span, static_cast<unsigned>(kernel.declared->vgprs));
  const unsigned encoded = kernel.descriptor->vgprs;
  return encodedVgprs(kernel.processor(), kernel.waveSize, span) >= encoded ? span : encoded;
}

unsigned sgprsOf(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  const bool matters = kernel.declared && kernel.processor().allocatesSgprs();
  return std::max<unsigned>(subject.analysis.used.sgprs, matters ? kernel.declared->sgprs : 0);
}

/// Of several budgets for one kernel, the tightest counts.
template <typename Order = std::less<>>
std::optional<unsigned> tightest(const Subject& subject, std::optional<unsigned> Budget::* limit,
                                 Order isTighter = {}) {
  std::optional<unsigned> found;
  for (const Budget* budget : subject.budgets)
    if (budget->*limit && (!found || isTighter(*(budget->*limit), *found)))
      found = budget->*limit;
  return found;
}

} // namespace

Drafts overBudget(const Subject& subject) {
  if (subject.budgets.empty())
    return {};
  const Kernel& kernel = subject.kernel;
  Drafts drafts;
  auto compare = [&](std::optional<unsigned> Budget::* limit, Field field, std::uint64_t amount,
                     const std::string& what) {
    if (const std::optional<unsigned> most = tightest(subject, limit); most && amount > *most)
      drafts.push_back({field, formatted("{}, but its budget is {}", what, *most)});
  };
  const unsigned vgprs = vgprsOf(subject);
  compare(&Budget::maxVgprs, Field::Vgprs, vgprs, "takes " + counted(vgprs, "VGPR"));
  const unsigned sgprs = sgprsOf(subject);
  compare(&Budget::maxSgprs, Field::Sgprs, sgprs, "takes " + counted(sgprs, "SGPR"));
  const std::uint64_t spills =
      kernel.metadata.spilledVgprs.value_or(0) + kernel.metadata.spilledSgprs.value_or(0);
  compare(&Budget::maxSpills, Field::Descriptor, spills, "spills " + counted(spills, "register"));
  if (const std::optional<Descriptor>& descriptor = kernel.descriptor) {
    compare(&Budget::maxLdsBytes, Field::LdsBytes, descriptor->ldsBytes,
            formatted("takes {} of LDS", counted(descriptor->ldsBytes, "byte")));
    compare(&Budget::maxScratchBytes, Field::ScratchBytes, descriptor->scratchBytes,
            formatted("takes {} of scratch", counted(descriptor->scratchBytes, "byte")));
  }
  const Resources resources = analysis::leastResourcesOf(kernel, subject.analysis.used);
  const Occupancy occupancy = occupancyOf(kernel.processor(), resources);
  if (const auto least = tightest(subject, &Budget::minWaves, std::greater<>());
      occupancy.wavesPerSimd < least) {
    const std::optional<Amounts> most = budgetForWaves(kernel.processor(), resources, *least);
    drafts.push_back(
        {occupancy.limitedBy == Limiter::Lds ? Field::LdsBytes : Field::Vgprs,
         formatted("runs {} per SIMD (limited by {}), but its budget asks for {}; {}",
                   counted(occupancy.wavesPerSimd, "wave"), nameOf(occupancy.limitedBy), *least,
                   most ? formatted("that allows {} VGPRs, {} SGPRs and {} bytes of LDS",
                                    most->vgprs, most->sgprs, most->ldsBytes)
                        : "the device cannot run that many in workgroups of this size")});
  }
  return drafts;
}

} // namespace gcnregs::rules
