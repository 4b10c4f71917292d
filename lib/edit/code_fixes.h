#pragma once

#include "edit/fixes.h"

namespace gcnregs::edit {

/// Fills in the entry of `fixes` for each request that changes the code. All changes to one
/// statement are merged, so a line in a macro gets what its most demanding expansion needs. The
/// resulting fixes have been proved to keep the meaning of the code.
void planCodeFixes(std::span<const FixRequest> fixRequests, input::Module& module,
                   isa::DecoderPool& decoders, std::span<PlannedFix> fixes);

} // namespace gcnregs::edit
