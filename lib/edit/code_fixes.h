#pragma once

#include "edit/fixes.h"

namespace gcnregs::edit {

/// Fills in the fix of each fixRequest that has a change to the code. All changes to one statement
/// are merged, so a line in a macro gets what its most demanding expansion needs. The fixes have
/// been proved to keep the meaning of the code.
void planCodeFixes(std::span<const FixRequest> fixRequests, input::Module& module,
                   isa::DecoderPool& decoders, std::span<PlannedFix> fixes);

} // namespace gcnregs::edit
