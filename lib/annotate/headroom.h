#pragma once

#include "annotate/name_moves.h"
#include "model/annotation.h"

namespace gcnregs::annotate {

/// Returns advice if the kernel would run more waves with only as many registers as are live at
/// once. The kernel must have a descriptor. `body` is the liveness of the kernel's own code,
/// without callees.
std::optional<Headroom> findHeadroom(const Kernel& kernel, const Analysis& analysis,
                                     const FunctionLiveness& body, const Peak& peak,
                                     Reassembler reassemble);

} // namespace gcnregs::annotate
