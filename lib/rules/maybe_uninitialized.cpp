// maybe-uninitialized: the code uses a register that some paths write and others do not. Often the
// other paths cannot run, so the rule is off by default.

#include "rules/support/undefined_values.h"

namespace gcnregs::rules {

Diagnostics maybeUninitialized(const Subject& subject) {
  return reportUndefinedReads(subject, UndefinedOn::SomePaths);
}

} // namespace gcnregs::rules
