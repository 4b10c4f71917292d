#pragma once

// The questions that rules ask about the value of a register at an instruction.

#include "analysis/cfg/function.h"

namespace gcnregs::analysis {

/// What one register holds just before the instruction of a site. For a VGPR the result is a
/// constant or unknown, and is valid for the lanes that were on when the VGPR was written.
Value valueOf(Site site, isa::Registers reg);

/// The value of a source operand just before the instruction of a site: the operand's constant, or
/// what its first register holds.
Value valueOf(Site site, const isa::Source& source);

/// The address from which the scalar load of a site reads, as far as that is known.
Value addressOfLoad(Site site);

/// Whether a site is a buffer access through the scratch resource that its function was entered
/// with.
bool usesScratchResource(Site site);

/// Whether a subtraction or a negative constant goes into what the register holds at a site.
bool mayBeNegative(Site site, isa::Registers reg);

} // namespace gcnregs::analysis
