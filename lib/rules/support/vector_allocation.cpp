// VGPRs and AGPRs against the allocation. On gfx908 one count sizes two files. From gfx90a on
// there is one file, and a0 is the register at accum_offset.

#include "analysis/launch/allocation.h"
#include "rules/support/code_findings.h"
#include "rules/support/common.h"
#include "support/format.h"

namespace gcnregs::rules {
namespace {

using isa::RegisterFile;

/// The descriptor, if the kernel has a fixed allocation that can be judged.
const Descriptor* fixedAllocation(const Subject& subject) {
  const std::optional<Descriptor>& descriptor = subject.kernel.descriptor;
  if (!descriptor || descriptor->dynamicVgprs || exceedsVectorLimit(subject))
    return nullptr;
  return &*descriptor;
}

Remark neededCount(const Subject& subject, const Descriptor& descriptor) {
  const isa::Footprint& used = subject.analysis.used;
  const unsigned span = analysis::vectorSpan(descriptor, used);
  std::string reason;
  if (span > used.vgprs && descriptor.accumOffset)
    reason =
        formatted(" (accum_offset {} + {})", *descriptor.accumOffset, counted(used.agprs, "AGPR"));
  else if (span > used.vgprs)
    reason = " (the one count sizes the AGPR file too)";
  if (const Kernel& kernel = subject.kernel; kernel.declaresBlocks)
    reason += asFieldValue(span, kernel.processor().vectorFile(kernel.waveSize).encodingGranule);
  return {Field::Vgprs,
          formatted("{}; the kernel needs {}{}", statedVgprs(subject.kernel, descriptor),
                    span - std::min(span, descriptor.sharedVgprs), reason)};
}

/// The first VGPR, or failing that AGPR, that lies beyond `count` vector registers.
Drafts beyond(const Subject& subject, const Descriptor& descriptor, RegisterFile file,
              unsigned count, std::string_view predicate) {
  if (file == RegisterFile::Agpr)
    count -= std::min(count, descriptor.accumOffset.value_or(0));
  return draftReferencesFrom(subject, file, count, predicate,
                             [&] { return neededCount(subject, descriptor); });
}

Drafts overflow(const Subject& subject, const Descriptor& descriptor, RegisterFile file) {
  const Kernel& kernel = subject.kernel;
  Drafts drafts = beyond(subject, descriptor, file,
                         analysis::allocationOf(kernel, descriptor).vgprs, "allocated");
  for (Draft& draft : drafts)
    noteStaleCount(draft, Field::MetadataVgprs, kernel.metadata.vgprsKey, kernel.metadata.vgprs,
                   analysis::vectorTotal(kernel, descriptor, subject.analysis.used));
  return drafts;
}

} // namespace

Drafts vgprOverflow(const Subject& subject) {
  const Descriptor* descriptor = fixedAllocation(subject);
  if (descriptor == nullptr)
    return {};
  return overflow(subject, *descriptor, RegisterFile::Vgpr);
}

Drafts agprOverflow(const Subject& subject) {
  const Descriptor* descriptor = fixedAllocation(subject);
  if (descriptor == nullptr)
    return {};
  const unsigned allocated = analysis::allocationOf(subject.kernel, *descriptor).vgprs;
  if (subject.analysis.used.vgprs > allocated) // vgpr-overflow asks for the same change.
    return {};
  return overflow(subject, *descriptor, RegisterFile::Agpr);
}

Drafts agprOverlap(const Subject& subject) {
  const Descriptor* descriptor = fixedAllocation(subject);
  const isa::Footprint& used = subject.analysis.used;
  if (descriptor == nullptr || !descriptor->accumOffset || used.agprs == 0 ||
      used.vgprs <= *descriptor->accumOffset)
    return {};
  const unsigned base = *descriptor->accumOffset;
  // The first instruction that names each register as an AGPR.
  std::vector<std::optional<Offset>> asAgpr(std::max<unsigned>(base + used.agprs, used.vgprs));
  for (const analysis::Function* function : subject.analysis.functions)
    for (const isa::Instruction& instruction : function->instructions)
      for (const isa::Operand operand : instruction.operands())
        if (operand.registers.file == RegisterFile::Agpr)
          for (std::optional<Offset>& first :
               std::span(asAgpr).subspan(base + operand.registers.first, operand.registers.count))
            first = std::min(first.value_or(instruction.offset), instruction.offset);

  const unsigned total = vectorRegisterTotal(subject.kernel.processor(), used.vgprs, used.agprs);
  const std::vector<Reference> vgprs = findReferences(
      subject, RegisterFile::Vgpr, base, [&](unsigned index) { return asAgpr[index].has_value(); },
      /*listsAll=*/true);
  auto draftAt = [&](size_t index) {
    const Reference& vgpr = vgprs[index];
    const std::string agpr = isa::registerName(RegisterFile::Agpr, vgpr.index - base);
    return Draft{
        .anchor = vgpr.offset,
        .cause = {"same-register", vgpr.name, agpr},
        .message = formatted("references {} and {}, which are the same register", vgpr.name, agpr),
        .notes = {{*asAgpr[vgpr.index], formatted("{} is referenced here", agpr)},
                  {Field::AccumOffset,
                   formatted("accum_offset is {}; the kernel needs {}, and {} VGPRs in all", base,
                             total - used.agprs, total)}},
        .registers = vgpr.reg()};
  };
  Drafts drafts;
  draftCause(subject, vgprs.size(), draftAt, drafts);
  return drafts;
}

Drafts undeclaredVectorRegisters(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  const Descriptor* descriptor = fixedAllocation(subject);
  if (descriptor == nullptr || analysis::vectorSpan(*descriptor, subject.analysis.used) >
                                   analysis::allocationOf(kernel, *descriptor).vgprs)
    return {};
  const unsigned declared =
      (kernel.declared ? static_cast<unsigned>(kernel.declared->vgprs) : descriptor->vgprs) +
      descriptor->sharedVgprs;
  for (const RegisterFile file : {RegisterFile::Vgpr, RegisterFile::Agpr})
    if (Drafts drafts = beyond(subject, *descriptor, file, declared,
                               "declared; it fits only because the allocation is rounded up");
        !drafts.empty())
      return drafts;

  const unsigned written = analysis::launchRegisters(kernel, *descriptor).vgprs;
  if (written <= std::max(declared, 1U))
    return {};
  return {
      {.anchor = Field::Vgprs,
       .cause = {"launch-vgprs", written},
       .message = formatted("gets work-item ids in v0-v{} at launch, but {} declared; declare {}",
                            written - 1, onlyFirst(RegisterFile::Vgpr, declared), written),
       .notes = {{Field::WorkitemIds, formatted("{} ids are asked for here", written)}},
       .isCompilerHabit = true}};
}

} // namespace gcnregs::rules
