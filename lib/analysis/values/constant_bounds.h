#pragma once

// A cheap bound on the constant part of a memory address, which lets a rule skip most accesses
// before it asks for exact values.

#include "analysis/cfg/function.h"

namespace gcnregs::analysis {

/// An upper bound on what the address registers of a memory access add to the address, counting
/// only the constants that moves have put into them. This is quick enough to ask about every
/// access, which `valueOf` is not.
std::int64_t constantBoundOf(Site access);

} // namespace gcnregs::analysis
