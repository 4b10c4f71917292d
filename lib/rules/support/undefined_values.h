#pragma once

// Reports the reads of undefined registers, for `uninitialized-read` and `maybe-uninitialized`.

#include "rules/rule.h"

namespace gcnregs::rules {

/// Whether to report the registers that no path defines, or those that only some paths leave
/// undefined.
enum class UndefinedOn : std::uint8_t { EveryPath, SomePaths };

/// Reports each undefined register whose value has an effect.
Diagnostics reportUndefinedReads(const Subject& subject, UndefinedOn paths);

} // namespace gcnregs::rules
