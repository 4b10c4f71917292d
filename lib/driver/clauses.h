#pragma once

#include "driver/job.h"
#include "driver/selection.h"
#include "input/module.h"

namespace gcnregs::driver {

/// Takes out the findings that comments and the config suppress, and notes which suppressions and
/// budgets this module had a use for.
void applyClauses(const input::Module& module, const Selection& selection, Outcome& outcome);

} // namespace gcnregs::driver
