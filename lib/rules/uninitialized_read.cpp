// uninitialized-read: the code uses a register that neither the launch nor any path has written.
// analysis/undefined follows such values to where they have an effect. FLAT_SCRATCH is judged here,
// because instructions read it without naming it.

#include "rules/support/undefined_values.h"
#include "support/format.h"

namespace gcnregs::rules {
namespace {

// Reports a scratch access in a kernel that never writes FLAT_SCRATCH. Without architected flat
// scratch, the code has to set that register itself (AMDGPUUsage, "Kernel Prolog").
std::optional<Diagnostic> undefinedFlatScratch(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  const analysis::Analysis& analysis = subject.analysis;
  const isa::Instruction* access = analysis.first(isa::Property::AccessesScratch);
  if (access == nullptr || !kernel.hasLaunchState() || !analysis.isExact() ||
      kernel.processor().architectedFlatScratch || analysis.has(isa::Property::WritesFlatScratch) ||
      !scratchDisabled(subject).empty())
    return std::nullopt;
  return Diagnostic{
      access->offset,
      {"flat-scratch"},
      formatted("accesses scratch through FLAT_SCRATCH, which nothing has set; on {} set it to the "
                "flat scratch base plus the wave's offset",
                kernel.processor().name)};
}

} // namespace

Diagnostics uninitializedRead(const Subject& subject) {
  Diagnostics diagnostics = reportUndefinedReads(subject, UndefinedOn::EveryPath);
  if (std::optional<Diagnostic> diagnostic = undefinedFlatScratch(subject))
    diagnostics.push_back(std::move(*diagnostic));
  return diagnostics;
}

} // namespace gcnregs::rules
