// missing-wait: an instruction reads or overwrites a register that a memory operation in flight may
// still use. analysis/timing finds such instructions, and support/wait_faults grades them and works
// out the wait that they need.

#include "rules/support/wait_faults.h"

namespace gcnregs::rules {

Diagnostics missingWait(const Subject& subject) {
  return reportEarlyUses(subject, WaitScope::Default);
}

} // namespace gcnregs::rules
