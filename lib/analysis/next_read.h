#pragma once

#include "analysis/function.h"

namespace gcnregs::analysis {

/// Whether an ALU instruction surely has no effect, because nothing reads what it writes.
bool isResultUnread(Site site);

} // namespace gcnregs::analysis
