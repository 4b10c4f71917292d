#pragma once

// Processors are siblings if they differ at most in their hazards, their register files, and their
// support for XNACK and SRAM ECC. Examples are gfx900, gfx906 and gfx908, or gfx1100 to gfx1103. A
// compiler often gives siblings the very same code.

#include "gcnregs/device/processor.h"

namespace gcnregs {

/// Returns the first of `processors()` that is a sibling of `processor`, or the processor itself.
const Processor* eldestSiblingOf(const Processor* processor);

} // namespace gcnregs
