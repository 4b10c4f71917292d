#pragma once

// What `missing-wait` and `strict-hazard` share: the instructions that come too early for the
// registers of a memory operation.

#include "rules/rule.h"

namespace gcnregs::rules {

/// Which early uses to report. Under the modes of gfx12, shipped kernels leave out many waits that
/// LLVM would insert. Those belong to `strict-hazard`.
enum class WaitScope : std::uint8_t { Default, Strict };

/// Reports the instructions that come too early for the registers of an operation in flight.
Diagnostics reportEarlyUses(const Subject& subject, WaitScope scope);

} // namespace gcnregs::rules
