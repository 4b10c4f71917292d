#pragma once

#include "gcnregs/device/processor.h"

#include <cstdint>
#include <string_view>

namespace gcnregs {

/// What a kernel asks of a compute unit.
struct Resources {
  unsigned waveSize = 0; ///< 0 for the processor's default.
  unsigned vgprs = 0;
  unsigned agprs = 0;
  unsigned sgprs = 0; ///< Extras included.
  unsigned ldsBytes = 0;
  unsigned workgroupSize = 256;
  bool cuMode = false; ///< RDNA only: a workgroup stays in one half of the workgroup processor.
};

enum class Limiter : std::uint8_t { None, Vgprs, Sgprs, Lds, WorkgroupSize };

/// "none", "vgprs", "sgprs", "lds" or "workgroup_size".
std::string_view nameOf(Limiter limiter);

struct Occupancy {
  unsigned wavesPerSimd = 0;
  Limiter limitedBy = Limiter::None;
};

/// LLVM's model of occupancy. Throws `Error` for a wave size that the hardware lacks.
Occupancy occupancyOf(const Hardware& hardware, const Resources& resources);

/// The most work-items in a workgroup whose waves all fit the vector register files at once.
unsigned largestWorkgroup(const Hardware& hardware, const Resources& resources);

/// The most vector registers per wave with which `resources.workgroupSize` still fits.
unsigned vgprsForWorkgroup(const Hardware& hardware, const Resources& resources);

/// The most vector registers per wave with which a SIMD holds `waves` waves.
unsigned vgprsForWaves(const Hardware& hardware, unsigned waveSize, unsigned waves);

} // namespace gcnregs
