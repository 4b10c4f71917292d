// Computes how many waves of a kernel fit on a SIMD. Registers, LDS and the workgroup size each set
// a limit, and the lowest limit holds. This is LLVM 23's model (GCNSubtarget::computeOccupancy),
// which has followed the hardware's allocation steps since
// https://github.com/llvm/llvm-project/pull/201342 and /205637. docs/devices.md gives the formula.

#include "gcnregs/device/occupancy.h"

#include "device/support.h"
#include "gcnregs/device/limits.h"
#include "gcnregs/error.h"
#include "support/format.h"

#include <array>

namespace gcnregs {
namespace {

unsigned waveSizeOf(const Hardware& hardware, const Resources& resources) {
  if (resources.waveSize == 0)
    return hardware.defaultWaveSize();
  if (!hardware.supportsWaveSize(resources.waveSize))
    throw Error(formatted("this device has no waves of {} lanes", resources.waveSize));
  return resources.waveSize;
}

bool inCuMode(const Hardware& hardware, const Resources& resources) {
  return hardware.workgroupProcessors && resources.cuMode;
}

/// Returns the number of SIMDs over which a workgroup's waves are spread.
unsigned simdCount(const Hardware& hardware, const Resources& resources) {
  return inCuMode(hardware, resources) ? 2 : 4;
}

unsigned wavesPerWorkgroup(const Hardware& hardware, const Resources& resources) {
  return divideUp(std::max(resources.workgroupSize, 1U), waveSizeOf(hardware, resources));
}

unsigned wavesByVgprs(const Hardware& hardware, const Resources& resources) {
  const unsigned waveSize = waveSizeOf(hardware, resources);
  const unsigned needed = vectorRegisterTotal(hardware, resources.vgprs, resources.agprs);
  const unsigned allocated = std::max(allocatedVgprs(hardware, waveSize, needed), 1U);
  return std::max(hardware.vectorFile(waveSize).total / allocated, 1U);
}

unsigned wavesBySgprs(const Hardware& hardware, unsigned sgprs) {
  if (!hardware.allocatesSgprs())
    return hardware.maxWavesPerSimd;
  constexpr unsigned kTrapHandlerSgprs = 16;
  const unsigned allocated = allocatedSgprs(hardware, encodedSgprs(hardware, sgprs));
  return std::max(hardware.totalSgprs / (allocated + kTrapHandlerSgprs), 1U);
}

/// Returns the waves per SIMD that whole workgroups allow. The number of workgroups in a compute
/// unit is limited by its wave slots, by its barriers, and by the `ldsBytes` that each one takes.
unsigned wavesByWorkgroups(const Hardware& hardware, const Resources& resources,
                           unsigned ldsBytes) {
  const bool cuMode = inCuMode(hardware, resources);
  const unsigned simds = simdCount(hardware, resources);
  const unsigned waves = wavesPerWorkgroup(hardware, resources);
  const unsigned slots = hardware.maxWavesPerSimd * simds;
  const unsigned barriers = hardware.workgroupProcessors && !cuMode ? 32 : 16;
  const unsigned pool = hardware.ldsPoolBytes / (cuMode ? 2 : 1);
  const unsigned allocatedLds =
      roundUp(std::min(ldsBytes, pool + 1), hardware.ldsAllocationGranule);
  const unsigned groups = std::min(waves == 1 ? slots : std::min(slots / waves, barriers),
                                   pool / std::max(allocatedLds, 1U));
  return std::max(divideUp(groups * waves, simds), 1U);
}

/// Returns the largest value from 0 to `limit` for which `fits` holds, by binary search. If `fits`
/// holds for a value, it must hold for all smaller values.
template <typename Fits>
unsigned largestThat(unsigned limit, Fits fits) {
  unsigned low = 0;
  while (low < limit) {
    const unsigned middle = limit - ((limit - low) / 2);
    if (fits(middle))
      low = middle;
    else
      limit = middle - 1;
  }
  return low;
}

} // namespace

std::string_view nameOf(Limiter limiter) {
  switch (limiter) {
  case Limiter::Vgprs: return "vgprs";
  case Limiter::Sgprs: return "sgprs";
  case Limiter::Lds: return "lds";
  case Limiter::WorkgroupSize: return "workgroup_size";
  case Limiter::None: break;
  }
  return "none";
}

Occupancy occupancyOf(const Hardware& hardware, const Resources& resources) {
  // If several limits are equal, the first in this list is reported as the limiter.
  const std::array<Occupancy, 5> limits{{
      {hardware.maxWavesPerSimd, Limiter::None},
      {wavesByVgprs(hardware, resources), Limiter::Vgprs},
      {wavesBySgprs(hardware, resources.sgprs), Limiter::Sgprs},
      {wavesByWorkgroups(hardware, resources, 0), Limiter::WorkgroupSize},
      {wavesByWorkgroups(hardware, resources, resources.ldsBytes), Limiter::Lds},
  }};
  return std::ranges::min(limits, {}, &Occupancy::wavesPerSimd);
}

unsigned largestWorkgroup(const Hardware& hardware, const Resources& resources) {
  const unsigned waves = wavesByVgprs(hardware, resources) * simdCount(hardware, resources);
  return std::min(waves * waveSizeOf(hardware, resources), hardware.maxWorkgroupSize);
}

unsigned vgprsForWorkgroup(const Hardware& hardware, const Resources& resources) {
  const unsigned waves =
      divideUp(wavesPerWorkgroup(hardware, resources), simdCount(hardware, resources));
  return vgprsForWaves(hardware, waveSizeOf(hardware, resources), waves);
}

unsigned vgprsForWaves(const Hardware& hardware, unsigned waveSize, unsigned waves) {
  const VectorFile& file = hardware.vectorFile(waveSizeOf(hardware, {.waveSize = waveSize}));
  const unsigned share = file.total / std::max(waves, 1U);
  return std::min(share - (share % file.allocationGranule), hardware.maxVectorRegisters());
}

std::optional<Amounts> budgetForWaves(const Hardware& hardware, const Resources& resources,
                                      unsigned waves) {
  if (waves > std::min({hardware.maxWavesPerSimd, wavesBySgprs(hardware, 0),
                        wavesByWorkgroups(hardware, resources, 0)}))
    return std::nullopt;
  const unsigned extras = hardware.sgprInitBug ? 0 : occupiedSgprs(hardware, {true, true, true});
  return Amounts{
      vgprsForWaves(hardware, resources.waveSize, waves),
      largestThat(hardware.addressableSgprs + extras,
                  [&](unsigned sgprs) { return wavesBySgprs(hardware, sgprs) >= waves; }),
      largestThat(hardware.maxLdsPerWorkgroup, [&](unsigned bytes) {
        return wavesByWorkgroups(hardware, resources, bytes) >= waves;
      })};
}

std::optional<NextWave> nextWaveOf(const Hardware& hardware, const Resources& resources) {
  const unsigned waves = occupancyOf(hardware, resources).wavesPerSimd;
  Resources lean = resources;
  auto wins = [&] { return occupancyOf(hardware, lean).wavesPerSimd > waves; };
  auto keepMost = [&](unsigned Resources::* amount) {
    lean.*amount = largestThat(resources.*amount, [&](unsigned kept) {
      lean.*amount = kept;
      return wins();
    });
  };

  lean.vgprs = lean.agprs = lean.sgprs = lean.ldsBytes = 0;
  if (!wins())
    return std::nullopt;
  keepMost(&Resources::sgprs);
  keepMost(&Resources::ldsBytes);
  // The saving can come from VGPRs or from AGPRs. Keep all the AGPRs, provided that this leaves
  // room for at least one VGPR.
  lean.vgprs = std::min(resources.vgprs, 1U);
  lean.agprs = resources.agprs;
  if (!wins())
    lean.agprs = 0;
  keepMost(&Resources::vgprs);
  keepMost(&Resources::agprs);
  return NextWave{occupancyOf(hardware, lean).wavesPerSimd,
                  {resources.vgprs - lean.vgprs, resources.sgprs - lean.sgprs,
                   resources.ldsBytes - lean.ldsBytes, resources.agprs - lean.agprs}};
}

} // namespace gcnregs
