// Works out the register counts that a fix writes into a source. It computes what the code and the
// launch need of each setting, in the form in which the source writes that setting. Then it keeps
// the settings that have to move in the direction of the fix, up or down.

#include "rules/support/count_fix.h"

#include "analysis/launch/allocation.h"
#include "device/support.h"
#include "rules/support/common.h"

namespace gcnregs::rules {
namespace {

constexpr unsigned kAccumGranule = 4;

unsigned vgprGranule(const Kernel& kernel) {
  return kernel.processor().vectorFile(kernel.waveSize).encodingGranule;
}

std::int64_t writtenVgprs(const Kernel& kernel, unsigned count) {
  return kernel.declaresBlocks ? (std::max(count, 1U) - 1) / vgprGranule(kernel) : count;
}

/// Returns the value that the code needs for each setting of the vector registers, with the
/// metadata's VGPR count last. `mayLower` allows accum_offset to drop to what the VGPRs need.
std::vector<Assignment> vectorNeeds(const Subject& subject, bool mayLower) {
  const Kernel& kernel = subject.kernel;
  const auto [total, accumOffset] = vectorNeedsOf(subject, mayLower);
  std::vector<Assignment> needs{{Field::MetadataAgprs, subject.analysis.used.agprs}};
  if (accumOffset)
    needs.push_back({Field::AccumOffset, *accumOffset});
  needs.push_back({Field::Vgprs,
                   writtenVgprs(kernel, total - std::min(total, kernel.descriptor->sharedVgprs))});
  needs.push_back({Field::MetadataVgprs, total});
  return needs;
}

std::vector<Assignment> scalarNeeds(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  if (!kernel.processor().allocatesSgprs())
    return {};
  const isa::Footprint& used = subject.analysis.used;
  const unsigned sgprs = neededSgprs(subject);
  const unsigned written = writtenSgprs(subject, sgprs);
  return {{Field::Sgprs,
           kernel.declaresBlocks ? (std::max(written, 1U) - 1) / kSgprEncodingGranule : written},
          {Field::MetadataSgprs, sgprs},
          {Field::ReserveVcc, used.vcc ? 1 : 0},
          {Field::ReserveFlatScratch, used.flatScratch ? 1 : 0}};
}

std::vector<Assignment> loweredCounts(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  std::vector<Assignment> needs = vectorNeeds(subject, true);
  // The SGPR count is lowered only if it would limit the occupancy once the VGPR count is lowered.
  Resources lean = analysis::resourcesOf(kernel, *kernel.descriptor);
  lean.vgprs = static_cast<unsigned>(needs.back().value);
  if (occupancyOf(kernel.processor(), lean).limitedBy == Limiter::Sgprs)
    needs.push_back(scalarNeeds(subject).front());
  return needs;
}

} // namespace

VectorNeeds vectorNeedsOf(const Subject& subject, bool mayLower) {
  const isa::Footprint& used = subject.analysis.used;
  Descriptor descriptor = *subject.kernel.descriptor;
  const unsigned vgprs =
      std::max<unsigned>(used.vgprs, analysis::launchRegisters(subject.kernel, descriptor).vgprs);
  if (descriptor.accumOffset) {
    // VGPRs above accum_offset are harmless until they meet an AGPR that is in use. A higher offset
    // makes the allocation larger, so it is raised only for an overlap, or if no AGPR is used.
    const unsigned packed = roundUp(vgprs, kAccumGranule);
    const bool mustMove = used.agprs == 0 || !agprOverlap(subject).empty();
    descriptor.accumOffset =
        mustMove || (mayLower && packed < descriptor.accumOffset) ? packed : descriptor.accumOffset;
  }
  return {std::max(vgprs, analysis::vectorSpan(descriptor, used)), descriptor.accumOffset};
}

unsigned neededSgprs(const Subject& subject) {
  return std::max<unsigned>(
      subject.analysis.used.sgprs,
      analysis::launchRegisters(subject.kernel, *subject.kernel.descriptor).sgprs);
}

std::vector<Assignment> assignmentsFor(const Subject& subject, CountFix countFix) {
  const Kernel& kernel = subject.kernel;
  if (countFix == CountFix::None || (!kernel.declared && !kernel.declaresBlocks) ||
      (countFix == CountFix::Lower && !subject.analysis.isExact()))
    return {};
  std::vector<Assignment> needs;
  if (countFix == CountFix::Lower)
    needs = loweredCounts(subject);
  else
    needs = countFix == CountFix::RaiseVectors ? vectorNeeds(subject, false) : scalarNeeds(subject);
  std::erase_if(needs, [&](const Assignment& need) {
    const std::optional<std::int64_t> current = currentValue(kernel, need.field);
    return !current ||
           (countFix == CountFix::Lower ? need.value >= *current : need.value <= *current);
  });
  return needs;
}

std::optional<std::int64_t> currentValue(const Kernel& kernel, Field field) {
  if (!kernel.descriptor)
    return std::nullopt;
  const std::optional<Declared>& declared = kernel.declared;
  switch (field) {
  case Field::Vgprs:
    return declared ? declared->vgprs : writtenVgprs(kernel, kernel.descriptor->vgprs);
  case Field::Sgprs:
    return declared ? declared->sgprs + declared->includedSgprs
                    : (kernel.descriptor->sgprs / kSgprEncodingGranule) - 1;
  case Field::AccumOffset: return kernel.descriptor->accumOffset;
  case Field::ReserveVcc: return !declared || declared->reserved.vcc;
  case Field::ReserveFlatScratch:
    return !declared || declared->includedSgprs != 0 || declared->reserved.flatScratch;
  case Field::MetadataVgprs: return kernel.metadata.vgprs;
  case Field::MetadataAgprs: return kernel.metadata.agprs;
  case Field::MetadataSgprs: return kernel.metadata.sgprs;
  default: return std::nullopt;
  }
}

bool canTake(const Kernel& kernel, Assignment assignment) {
  const Processor& processor = kernel.processor();
  if (assignment.field == Field::AccumOffset)
    return assignment.value <= processor.addressableVgprs;
  if (assignment.field != Field::Vgprs)
    return true;
  Resources resources = analysis::resourcesOf(kernel, *kernel.descriptor);
  const bool isStated = kernel.metadata.requiredWorkgroupSize || kernel.metadata.maxWorkgroupSize;
  const unsigned fitted =
      isStated ? std::min(resources.workgroupSize, largestWorkgroup(processor, resources)) : 0;
  resources.vgprs = static_cast<unsigned>(
      kernel.declaresBlocks ? (assignment.value + 1) * vgprGranule(kernel) : assignment.value);
  return resources.vgprs <= processor.maxVectorRegisters() &&
         largestWorkgroup(processor, resources) >= fitted;
}

} // namespace gcnregs::rules
