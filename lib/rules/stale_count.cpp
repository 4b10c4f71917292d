// stale-count: a register count in the metadata is lower than what the code uses. The hardware does
// not read these counts, but profilers and occupancy queries do. A count that an overflow finding
// already names is not reported again.

#include "analysis/launch/allocation.h"
#include "rules/support/common.h"
#include "rules/support/count_fix.h"
#include "support/format.h"
#include "support/text.h"

namespace gcnregs::rules {

Diagnostics staleCount(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  if (!kernel.descriptor)
    return {};
  const isa::Footprint& used = subject.analysis.used;
  Diagnostics diagnostics;
  // `needed` is the least count that covers the code. A fix writes `written`, which also covers the
  // launch, and the gap below accum_offset.
  auto compare = [&](std::string_view key, std::optional<std::uint64_t> stated, Field field,
                     unsigned needed, const std::string& what, const Remark& inDescriptor) {
    if (!stated || *stated >= needed)
      return;
    const bool isScalar = field == Field::MetadataSgprs;
    unsigned written = needed;
    if (field != Field::MetadataAgprs)
      written = isScalar ? neededSgprs(subject) : vectorNeedsOf(subject).total;
    Diagnostic diagnostic{
        field,
        {std::string(key), *stated, needed},
        formatted("references {}, but its metadata says {}: {}", what, key, *stated),
        {},
        isScalar ? CountFix::RaiseScalars : CountFix::RaiseVectors};
    using enum isa::RegisterFile;
    for (const isa::RegisterFile file : {Vgpr, Agpr, Sgpr})
      if (const std::optional<Remark> clobbers = adviseClobbers(subject, file);
          clobbers && (file == Sgpr) == isScalar)
        diagnostic.notes.push_back(*clobbers);
    if (diagnostic.notes.empty()) {
      diagnostic.message += formatted("; write {}", written);
      diagnostic.notes.push_back(inDescriptor);
    }
    diagnostics.push_back(
        measured(std::move(diagnostic), formatted("registers beyond {}", key), needed - *stated));
  };

  const unsigned total = analysis::vectorTotal(kernel, *kernel.descriptor, used);
  const std::string agprs = counted(used.agprs, "AGPR");
  const std::string vgprs = statedVgprs(kernel, *kernel.descriptor);
  // If the vector registers overflow, that finding already has a note on the metadata's count.
  if (vgprOverflow(subject).empty() && agprOverflow(subject).empty())
    compare(kernel.metadata.vgprsKey, kernel.metadata.vgprs, Field::MetadataVgprs, total,
            counted(used.vgprs, "VGPR") + (total > used.vgprs ? " and " + agprs : ""),
            {Field::Vgprs, vgprs});
  compare(".agpr_count", kernel.metadata.agprs, Field::MetadataAgprs, used.agprs, agprs,
          {Field::Vgprs, vgprs});
  // Some producers include the extra registers, such as VCC, in .sgpr_count and some do not. So the
  // count only has to cover the numbered SGPRs.
  if (kernel.processor().allocatesSgprs() && sgprOverflow(subject).empty())
    compare(kernel.metadata.sgprsKey, kernel.metadata.sgprs, Field::MetadataSgprs, used.sgprs,
            counted(used.sgprs, "SGPR"), {Field::Sgprs, statedSgprs(kernel, *kernel.descriptor)});
  return diagnostics;
}

} // namespace gcnregs::rules
