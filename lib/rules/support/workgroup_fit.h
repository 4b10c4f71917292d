#pragma once

// Tests whether a workgroup fits the device, for `launch-limit` and `oversized-workgroup`.

#include "rules/rule.h"

namespace gcnregs::rules {

/// Says why a workgroup of `size` work-items cannot be resident, if it cannot. The message starts
/// with `verb`, as in "requires workgroups of 1024 work-items".
std::optional<Diagnostic> doesNotFit(const Subject& subject, std::uint64_t size, Field field,
                                     std::string_view verb);

} // namespace gcnregs::rules
