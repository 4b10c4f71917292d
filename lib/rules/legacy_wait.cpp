// legacy-wait: code for gfx12 uses `s_waitcnt`, which there ignores its counts and waits until
// every counter is 0 (RDNA4 ISA manual, "Data Dependency Resolution"). The summary of each function
// says whether it has such an instruction.

#include "rules/support/code_findings.h"

namespace gcnregs::rules {

Diagnostics legacyWait(const Subject& subject) {
  std::vector<Offset> waits;
  for (const analysis::Function* function : subject.analysis.functions) {
    if (!function->has(isa::Property::IsLegacyWait))
      continue;
    // Code that asks for 0 in all counters gets what it means.
    for (const isa::Instruction& instruction : function->instructions)
      if (instruction.is(isa::Property::IsLegacyWait) && instruction.immediate != 0)
        waits.push_back(instruction.offset);
  }
  auto diagnosticAt = [&](size_t index) {
    return Diagnostic{waits[index],
                      {"s_waitcnt"},
                      "uses s_waitcnt, which on gfx12 ignores its counts and waits for everything "
                      "in flight; use s_wait_loadcnt, s_wait_dscnt or s_wait_kmcnt"};
  };
  Diagnostics diagnostics;
  reportPlaces(subject, waits.size(), diagnosticAt, diagnostics);
  return diagnostics;
}

} // namespace gcnregs::rules
