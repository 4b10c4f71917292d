// missing-wait: an instruction reads or overwrites a register that a memory operation in flight may
// still use. analysis/timing finds such instructions, and support/wait_faults grades them and works
// out the wait that they need.

#include "rules/support/code_findings.h"
#include "rules/support/spelling.h"
#include "rules/support/wait_faults.h"
#include "support/format.h"

namespace gcnregs::rules {

using analysis::EarlyUse;
using analysis::Resource;

Diagnostics missingWait(const Subject& subject) {
  return reportByCause(
      subject, findWaitFaults(subject, Resource::Registers), groupOfWaitFault,
      [&](const WaitFault& fault) {
        const EarlyUse& use = *fault.shown;
        const bool isSource = !guardsOf(*use.origin.instruction, use.queue).front().isWritten;
        return reportWaitFault(
            subject, fault,
            formatted("{} {} while {} may still {} it", use.isWrite ? "overwrites" : "reads",
                      spelledName(subject, use.use.instruction->offset, use.registers),
                      mnemonicOf(subject, *use.origin.instruction), isSource ? "read" : "write"));
      });
}

} // namespace gcnregs::rules
