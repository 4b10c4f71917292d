// budget: a kernel exceeds a limit that the user set on its registers, spills, LDS or scratch, or
// runs fewer waves per SIMD than the user asked for. The rule measures each amount, and compares it
// with the tightest limit among the budgets that match the kernel.

#include "analysis/launch/allocation.h"
#include "analysis/liveness/spills.h"
#include "rules/rule.h"
#include "support/format.h"
#include "support/text.h"

namespace gcnregs::rules {
namespace {

/// The number of vector registers that the kernel takes. A binary records only a rounded count, so
/// the code's exact need is returned if that need rounds up to at least the recorded count.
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

/// The tightest value that any of the kernel's budgets gives for `limit`. The result is empty if no
/// budget sets that limit.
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

Diagnostics overBudget(const Subject& subject) {
  if (subject.budgets.empty())
    return {};
  const Kernel& kernel = subject.kernel;
  Diagnostics diagnostics;
  auto compare = [&](std::optional<unsigned> Budget::* limit, Field field, std::string_view name,
                     std::uint64_t amount, const std::string& what, bool isUnbounded = false) {
    if (const std::optional<unsigned> most = tightest(subject, limit);
        most && (amount > *most || isUnbounded))
      diagnostics.push_back(measured({field,
                                      {std::string(name), amount, *most},
                                      formatted("{}, but its budget is {}", what, *most)},
                                     name, amount, *most));
  };

  const unsigned vgprs = vgprsOf(subject);
  compare(&Budget::maxVgprs, Field::Vgprs, "vgprs", vgprs, "takes " + counted(vgprs, "VGPR"));
  const unsigned sgprs = sgprsOf(subject);
  compare(&Budget::maxSgprs, Field::Sgprs, "sgprs", sgprs, "takes " + counted(sgprs, "SGPR"));
  const std::uint64_t spills =
      kernel.metadata.spilledVgprs.value_or(0) + kernel.metadata.spilledSgprs.value_or(0);
  compare(&Budget::maxSpills, Field::Descriptor, "spills", spills,
          "spills " + counted(spills, "register"));
  // Spills in callees are reported under a separate measure, because older baselines hold only the
  // kernel's own spills under the measure "spills".
  if (const unsigned inCallees = tightest(subject, &Budget::maxSpills)
                                     ? analysis::spillsOfCallees(kernel, subject.analysis)
                                     : 0;
      inCallees != 0)
    compare(&Budget::maxSpills, Field::Descriptor, "spills with callees", spills + inCallees,
            formatted("spills {}, {} of them in the functions that it calls",
                      counted(spills + inCallees, "register"), inCallees));

  const Resources resources = analysis::leastResourcesOf(kernel, subject.analysis.used);
  compare(&Budget::maxLdsBytes, Field::LdsBytes, "lds", resources.ldsBytes,
          formatted("takes {} of LDS", counted(resources.ldsBytes, "byte")));
  if (const std::optional<Descriptor>& descriptor = kernel.descriptor) {
    const bool isDynamic = descriptor->dynamicStack;
    compare(&Budget::maxScratchBytes, Field::ScratchBytes,
            isDynamic ? "scratch beside a dynamic stack" : "scratch", descriptor->scratchBytes,
            formatted("takes {} of scratch{}", counted(descriptor->scratchBytes, "byte"),
                      isDynamic ? " and a dynamic stack, which has no bound" : ""),
            isDynamic);
  }

  const Occupancy occupancy = occupancyOf(kernel.processor(), resources);
  if (const auto least = tightest(subject, &Budget::minWaves, std::greater<>());
      occupancy.wavesPerSimd < least) {
    const std::optional<Amounts> most = budgetForWaves(kernel.processor(), resources, *least);
    diagnostics.push_back(measured(
        {occupancy.limitedBy == Limiter::Lds ? Field::LdsBytes : Field::Vgprs,
         {"waves", occupancy.wavesPerSimd, *least},
         formatted("runs {} per SIMD (limited by {}), but its budget asks for {}; {}",
                   counted(occupancy.wavesPerSimd, "wave"), nameOf(occupancy.limitedBy), *least,
                   most ? formatted("that allows {} VGPRs, {} SGPRs and {} bytes of LDS",
                                    most->vgprs, most->sgprs, most->ldsBytes)
                        : "the device cannot run that many in workgroups of this size")},
        Measure::kWaves, occupancy.wavesPerSimd, *least));
  }
  return diagnostics;
}

} // namespace gcnregs::rules
