// LLVM 22's occupancy model (GCNSubtarget::computeOccupancy). docs/devices.md gives the formula
// and says where the hardware may fit fewer waves.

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

/// The SIMDs that share a workgroup.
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
  // Passing each step costs one of ten waves.
  static constexpr std::array kGfx6Steps{48U, 56U, 64U, 72U, 80U};
  static constexpr std::array kGfx8Steps{80U, 88U, 100U};
  const auto steps = hardware.generation < 8 ? std::span<const unsigned>(kGfx6Steps) : kGfx8Steps;
  return 10 - static_cast<unsigned>(std::ranges::lower_bound(steps, sgprs) - steps.begin());
}

/// Wave slots and barriers limit the workgroups in a compute unit; so does `ldsBytes`.
unsigned wavesByWorkgroups(const Hardware& hardware, const Resources& resources,
                           unsigned ldsBytes) {
  const bool cuMode = inCuMode(hardware, resources);
  const unsigned simds = simdCount(hardware, resources);
  const unsigned waves = wavesPerWorkgroup(hardware, resources);
  const unsigned slots = hardware.maxWavesPerSimd * simds;
  const unsigned barriers = hardware.workgroupProcessors && !cuMode ? 32 : 16;
  const unsigned pool = hardware.ldsPoolBytes / (cuMode ? 2 : 1);
  const unsigned groups = std::min(waves == 1 ? slots : std::min(slots / waves, barriers),
                                   pool / std::max(ldsBytes, 1U));
  return std::max(divideUp(groups * waves, simds), 1U);
}

/// The last of 0 to `limit` that `fits`, where all below it do too.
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
  // Of equal limits the first is named.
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
  if (waves > std::min(hardware.maxWavesPerSimd, wavesByWorkgroups(hardware, resources, 0)))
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
  const std::optional<Amounts> budget =
      budgetForWaves(hardware, resources, occupancyOf(hardware, resources).wavesPerSimd + 1);
  if (!budget)
    return std::nullopt;
  const unsigned vgprs = vectorRegisterTotal(hardware, resources.vgprs, resources.agprs);
  Resources lean = resources;
  lean.vgprs = std::min(vgprs, budget->vgprs);
  lean.agprs = 0;
  if (hardware.allocatesSgprs())
    lean.sgprs = std::min(resources.sgprs, budget->sgprs);
  lean.ldsBytes = std::min(resources.ldsBytes, budget->ldsBytes);
  if (hardware.sgprInitBug && lean.sgprs != resources.sgprs)
    return std::nullopt;
  return NextWave{
      occupancyOf(hardware, lean).wavesPerSimd,
      {vgprs - lean.vgprs, resources.sgprs - lean.sgprs, resources.ldsBytes - lean.ldsBytes}};
}

} // namespace gcnregs
