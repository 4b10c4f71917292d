#pragma once

#include "analysis/cfg/function.h"

namespace gcnregs::analysis {

/// The most that constants can add to the address of an access to memory, if moves put them into
/// its registers. This is quick enough to ask about every access, which `valueOf` is not.
std::int64_t constantBoundOf(Site access);

} // namespace gcnregs::analysis
