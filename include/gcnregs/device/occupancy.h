#pragma once

#include "gcnregs/device/processor.h"

#include <cstdint>
#include <optional>
#include <string_view>

namespace gcnregs {

/// The resources that a kernel needs from a compute unit.
struct Resources {
  unsigned waveSize = 0; ///< 0 stands for the processor's default wave size.
  unsigned vgprs = 0;
  unsigned agprs = 0;
  unsigned sgprs = 0; ///< This count includes the extra SGPRs, such as VCC.
  unsigned ldsBytes = 0;
  unsigned workgroupSize = 256;
  /// Whether each workgroup stays in one half of a workgroup processor. This applies only to RDNA.
  bool cuMode = false;
};

/// The resource that keeps a kernel from running more waves. `None` means that the kernel already
/// fills all wave slots.
enum class Limiter : std::uint8_t { None, Vgprs, Sgprs, Lds, WorkgroupSize };

/// Returns "none", "vgprs", "sgprs", "lds" or "workgroup_size".
std::string_view nameOf(Limiter limiter);

struct Occupancy {
  unsigned wavesPerSimd = 0;
  Limiter limitedBy = Limiter::None;
};

/// Returns how many waves of a kernel one SIMD can hold. docs/devices.md gives the formula. Throws
/// `Error` if the hardware does not support the wave size.
Occupancy occupancyOf(const Hardware& hardware, const Resources& resources);

/// Returns the size, in work-items, of the largest workgroup whose waves all fit into the vector
/// register files at once.
unsigned largestWorkgroup(const Hardware& hardware, const Resources& resources);

/// Returns the most vector registers that each wave may use if a workgroup of
/// `resources.workgroupSize` work-items is to fit.
unsigned vgprsForWorkgroup(const Hardware& hardware, const Resources& resources);

/// Returns the most vector registers that each wave may use if a SIMD is to hold `waves` waves.
unsigned vgprsForWaves(const Hardware& hardware, unsigned waveSize, unsigned waves);

/// An amount of each resource that limits occupancy. It is either a budget, or what to give up.
struct Amounts {
  /// In a budget, this count includes the AGPRs if they share a register file with the VGPRs.
  unsigned vgprs = 0;
  unsigned sgprs = 0; ///< This count includes the extra SGPRs, such as VCC.
  unsigned ldsBytes = 0;
  /// The AGPRs to give up. This is set only in `NextWave::shed`, and only if giving up VGPRs is not
  /// enough.
  unsigned agprs = 0;
};

/// Returns how much of each resource a kernel may use if a SIMD is to hold `waves` waves. The
/// result is empty if the hardware or the workgroup size does not allow that many waves.
std::optional<Amounts> budgetForWaves(const Hardware& hardware, const Resources& resources,
                                      unsigned waves);

/// A higher occupancy, and the amounts that a kernel has to give up to reach it.
struct NextWave {
  unsigned wavesPerSimd = 0;
  Amounts shed;
};

/// Returns the next higher occupancy, and what the kernel has to give up to reach it. None of the
/// amounts could be smaller. The result is empty if using fewer resources would not help.
std::optional<NextWave> nextWaveOf(const Hardware& hardware, const Resources& resources);

} // namespace gcnregs
