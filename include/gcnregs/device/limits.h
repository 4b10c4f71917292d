#pragma once

#include "gcnregs/device/processor.h"

namespace gcnregs {

/// Says which of the special register pairs a kernel uses. Before gfx10, these pairs are taken from
/// the wave's SGPR allocation. They are called the extra SGPRs.
struct ExtraRegisters {
  bool vcc = false;
  bool flatScratch = false;
  bool xnackMask = false;
};

/// The unit in which a kernel descriptor stores its count of SGPRs (AMDGPUUsage,
/// GRANULATED_WAVEFRONT_SGPR_COUNT). LLVM uses this unit on gfx9 too.
constexpr unsigned kSgprEncodingGranule = 8;

/// How many registers a kernel may use. For GCN these are CLRX's figures, and for CDNA and RDNA
/// they are LLVM's. docs/devices.md explains the difference.
struct Limits {
  /// The numbered SGPRs that are left after the extra SGPRs are set aside.
  unsigned maxSgprs = 0;
  unsigned maxVgprs = 0;
  unsigned extraSgprs = 0;
  unsigned extraVgprs = 0;
  unsigned addressableSgprs = 0; ///< The number of SGPRs that an instruction can name.
};

Limits limitsOf(const Processor& processor, ExtraRegisters extras = {});

/// Returns the limits of an architecture as a whole. They are the limits of its newest processor
/// that does not have `Hardware::sgprInitBug`.
Limits limitsOf(Architecture architecture, ExtraRegisters extras = {});

/// Returns how many SGPRs the pairs in `extras` occupy at the top of a wave's allocation.
unsigned occupiedSgprs(const Hardware& hardware, ExtraRegisters extras);

/// Returns how many vector registers a kernel needs for its VGPRs and AGPRs together, if the AGPRs
/// are packed as tightly as possible.
unsigned vectorRegisterTotal(const Hardware& hardware, unsigned vgprs, unsigned agprs);

/// These four functions round a count of registers up. The `encoded` functions return the count
/// that the kernel descriptor's field stands for, and the `allocated` functions return the count
/// that the hardware then gives each wave. Counts of SGPRs include the extra SGPRs.
unsigned encodedVgprs(const Hardware& hardware, unsigned waveSize, unsigned vgprs);
unsigned allocatedVgprs(const Hardware& hardware, unsigned waveSize, unsigned vgprs);
unsigned encodedSgprs(const Hardware& hardware, unsigned sgprs);
unsigned allocatedSgprs(const Hardware& hardware, unsigned sgprs);

} // namespace gcnregs
