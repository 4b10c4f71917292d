#pragma once

#include "annotate/name_moves.h"
#include "model/annotation.h"

namespace gcnregs::annotate {

/// Nothing unless the kernel, which has a descriptor, would run more waves with just the registers
/// that are live at once. `body` is the liveness of its own code.
std::optional<Headroom> findHeadroom(const Kernel& kernel, const Analysis& analysis,
                                     const FunctionLiveness& body, const Peak& peak,
                                     Reassembler reassemble);

} // namespace gcnregs::annotate
