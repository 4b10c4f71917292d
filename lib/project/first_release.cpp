// Reproduces the occupancy that the first release reported. It runs today's computation on a copy
// of the hardware's description that has the old LDS figures, and then applies LLVM 22's table for
// SGPRs.

#include "project/first_release.h"

#include "gcnregs/device/limits.h"

#include <algorithm>
#include <array>

namespace gcnregs::project {

unsigned wavesOfFirstRelease(const Hardware& hardware, Resources resources) {
  Hardware former = hardware;
  former.ldsAllocationGranule = 1;
  former.totalSgprs = 0;
  if (hardware.generation == 6)
    former.ldsPoolBytes = hardware.maxLdsPerWorkgroup;
  const unsigned waves = occupancyOf(former, resources).wavesPerSimd;
  if (!hardware.allocatesSgprs())
    return waves;

  // Each step that the SGPR count exceeded cost one of ten waves (LLVM 22's
  // getOccupancyWithNumSGPRs).
  static constexpr std::array kGfx6Steps{48U, 56U, 64U, 72U, 80U};
  static constexpr std::array kGfx8Steps{80U, 88U, 100U};
  const auto steps = hardware.generation < 8 ? std::span<const unsigned>(kGfx6Steps) : kGfx8Steps;
  const auto passed =
      std::ranges::lower_bound(steps, encodedSgprs(hardware, resources.sgprs)) - steps.begin();
  return std::min(waves, 10 - static_cast<unsigned>(passed));
}

} // namespace gcnregs::project
