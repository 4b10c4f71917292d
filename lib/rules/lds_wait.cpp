// lds-wait: a wave passes a barrier, or reads LDS, while its own write to LDS may still be in
// flight. The search is that of missing-wait, with all of LDS as the one resource. It knows no
// addresses, so it also flags correct double buffering, and is off by default.

#include "rules/support/code_findings.h"
#include "rules/support/wait_faults.h"
#include "support/format.h"

namespace gcnregs::rules {

using analysis::EarlyUse;
using analysis::Resource;

Diagnostics ldsWait(const Subject& subject) {
  std::vector<WaitFault> faults = findWaitFaults(subject, Resource::Lds);
  for (WaitFault& fault : faults)
    fault.isError = false;
  return reportByCause(subject, faults, groupOfWaitFault, [&](const WaitFault& fault) {
    const EarlyUse& use = *fault.shown;
    const bool isBarrier = use.use.instruction->opcode().has(isa::Trait::SignalsBarrier);
    Diagnostic diagnostic = reportWaitFault(
        subject, fault,
        formatted("{} while {} may still write LDS", isBarrier ? "passes a barrier" : "reads LDS",
                  mnemonicOf(subject, *use.origin.instruction)));
    // With double buffering the code is right as it is, and a wait would undo the overlap.
    diagnostic.change.reset();
    return diagnostic;
  });
}

} // namespace gcnregs::rules
