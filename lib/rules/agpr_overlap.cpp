// agpr-overlap: the code uses one register under two names. From gfx90a on, a0 is the VGPR at
// accum_offset. The rule marks each register that is named as an AGPR, and then looks for
// references to the same register as a VGPR. A VGPR above accum_offset that meets no used AGPR is
// harmless.

#include "rules/support/code_findings.h"
#include "rules/support/common.h"
#include "rules/support/vector_allocation.h"
#include "support/format.h"

namespace gcnregs::rules {

using isa::RegisterFile;

Diagnostics agprOverlap(const Subject& subject) {
  const Descriptor* descriptor = fixedAllocation(subject);
  const isa::Footprint& used = subject.analysis.used;
  if (descriptor == nullptr || !descriptor->accumOffset || used.agprs == 0 ||
      used.vgprs <= *descriptor->accumOffset)
    return {};
  const unsigned base = *descriptor->accumOffset;
  // For each register of the unified file, the first instruction that names it as an AGPR.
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
  auto diagnosticAt = [&](size_t index) {
    const Reference& vgpr = vgprs[index];
    const std::string agpr = isa::registerName(RegisterFile::Agpr, vgpr.index - base);
    return Diagnostic{
        .anchor = vgpr.offset,
        .cause = {"same-register", vgpr.name, agpr},
        .message = formatted("references {} and {}, which are the same register", vgpr.name, agpr),
        .notes = {{*asAgpr[vgpr.index], formatted("{} is referenced here", agpr)},
                  {Field::AccumOffset,
                   formatted("accum_offset is {}; the kernel needs {}, and {} VGPRs in all", base,
                             total - used.agprs, total)}},
        .registers = vgpr.reg()};
  };
  Diagnostics diagnostics;
  reportPlaces(subject, vgprs.size(), diagnosticAt, diagnostics);
  return diagnostics;
}

} // namespace gcnregs::rules
