// Compares the VGPRs and AGPRs that the code names with a count. On gfx908 one count sizes two
// register files. From gfx90a on there is one file, and a0 is the register at accum_offset.

#include "rules/support/vector_allocation.h"

#include "analysis/launch/allocation.h"
#include "rules/support/common.h"
#include "rules/support/count_fix.h"
#include "support/format.h"
#include "support/text.h"

namespace gcnregs::rules {
namespace {

using isa::RegisterFile;

Remark adviseVgprCount(const Subject& subject, const Descriptor& descriptor) {
  const isa::Footprint& used = subject.analysis.used;
  const auto [span, accumOffset] = vectorNeedsOf(subject);
  std::string reason;
  if (used.agprs != 0 && span > used.vgprs && accumOffset)
    reason = formatted(" (accum_offset {} + {})", *accumOffset, counted(used.agprs, "AGPR"));
  else if (used.agprs > used.vgprs)
    reason = " (the one count sizes the AGPR file too)";
  if (const Kernel& kernel = subject.kernel; kernel.declaresBlocks)
    reason += asFieldValue(span, kernel.processor().vectorFile(kernel.waveSize).encodingGranule);
  return {Field::Vgprs,
          formatted("{}; the kernel needs {}{}", statedVgprs(subject.kernel, descriptor),
                    span - std::min(span, descriptor.sharedVgprs), reason)};
}

} // namespace

const Descriptor* fixedAllocation(const Subject& subject) {
  const std::optional<Descriptor>& descriptor = subject.kernel.descriptor;
  if (!descriptor || descriptor->dynamicVgprs || exceedsVectorLimit(subject))
    return nullptr;
  return &*descriptor;
}

Diagnostics reportVectorsBeyond(const Subject& subject, const Descriptor& descriptor,
                                RegisterFile file, unsigned count, std::string_view predicate) {
  if (file == RegisterFile::Agpr)
    count -= std::min(count, descriptor.accumOffset.value_or(0));
  return reportReferencesFrom(subject, file, count, predicate,
                              [&] { return adviseVgprCount(subject, descriptor); });
}

Diagnostics reportVectorOverflow(const Subject& subject, const Descriptor& descriptor,
                                 RegisterFile file) {
  const Kernel& kernel = subject.kernel;
  Diagnostics diagnostics = reportVectorsBeyond(
      subject, descriptor, file, analysis::allocationOf(kernel, descriptor).vgprs, "allocated");
  for (Diagnostic& diagnostic : diagnostics)
    noteStaleCount(kernel, diagnostic, Field::MetadataVgprs, kernel.metadata.vgprsKey,
                   kernel.metadata.vgprs, vectorNeedsOf(subject).total);
  return diagnostics;
}

} // namespace gcnregs::rules
