#pragma once

#include "gcnregs/device/processor.h"

namespace gcnregs {

/// The special register pairs that take their place from a wave's SGPRs.
struct ExtraRegisters {
  bool vcc = false;
  bool flatScratch = false;
  bool xnackMask = false;
};

/// AMDGPUUsage, GRANULATED_WAVEFRONT_SGPR_COUNT. LLVM encodes gfx9 in eights too.
constexpr unsigned kSgprEncodingGranule = 8;

/// CLRX's figures for GCN, and the compiler's for CDNA and RDNA. See docs/devices.md.
struct Limits {
  unsigned maxSgprs = 0; ///< Numbered SGPRs left once the extras are set aside.
  unsigned maxVgprs = 0;
  unsigned extraSgprs = 0;
  unsigned extraVgprs = 0;
  unsigned addressableSgprs = 0; ///< What an instruction can name.
};

Limits limitsOf(const Processor& processor, ExtraRegisters extras = {});

/// The limits that hold for the architecture as a whole: those of its newest processor
/// that has no SGPR quirk.
Limits limitsOf(Architecture architecture, ExtraRegisters extras = {});

/// The SGPRs that these extras occupy at the top of a wave's allocation.
unsigned occupiedSgprs(const Hardware& hardware, ExtraRegisters extras);

/// The vector registers that a kernel needs when its AGPRs are packed as tightly as possible.
unsigned vectorRegisterTotal(const Hardware& hardware, unsigned vgprs, unsigned agprs);

/// A count as the descriptor's field stores it, and as the hardware then allocates it.
/// SGPR counts include the extras.
unsigned encodedVgprs(const Hardware& hardware, unsigned waveSize, unsigned vgprs);
unsigned allocatedVgprs(const Hardware& hardware, unsigned waveSize, unsigned vgprs);
unsigned encodedSgprs(const Hardware& hardware, unsigned sgprs);
unsigned allocatedSgprs(const Hardware& hardware, unsigned sgprs);

} // namespace gcnregs
