// Defines the figures of a kernel in one table, `kFigures`, which reports, sorting and comparisons
// all read. This file also rates a kernel's occupancy under its launch settings.

#include "model/figures.h"

#include <array>
#include <cassert>
#include <functional>
#include <limits>

namespace gcnregs {
namespace {

using K = const KernelReport&;

template <typename Part, typename Get>
Figure from(const std::optional<Part>& part, Get get, Bound bound = Bound::Exact) {
  return part ? Figure{std::invoke(get, *part), bound} : Figure();
}

Bound boundIf(bool holds, Bound bound) { return holds ? bound : Bound::Exact; }
Bound boundOfCounts(K kernel) { return boundIf(!kernel.referenced.exact, Bound::Lower); }

Figure shedOf(K kernel, unsigned Amounts::* amount) {
  return from(kernel.nextWave, [&](const NextWave& next) { return next.shed.*amount; });
}

Figure wavesOf(K kernel) {
  return from(kernel.occupancy, &Occupancy::wavesPerSimd,
              boundIf(kernel.hasUnknownLds(), Bound::Upper));
}

Figure spillsOf(K kernel) {
  return from(kernel.spills, [&](RegisterCounts own) {
    return own.vgprs + own.sgprs + kernel.calleeSpills.value_or(0);
  });
}

/// Returns the resource that keeps even one workgroup from starting, if there is one. A kernel that
/// merely allows a large workgroup can still be launched with a smaller one.
std::optional<Limiter> obstacleToLaunch(K kernel, const Resources& launched,
                                        const Hardware& hardware) {
  if (launched.ldsBytes > hardware.maxLdsPerWorkgroup)
    return Limiter::Lds;
  std::uint64_t size = 1;
  for (const unsigned extent : kernel.launch.workgroupSize)
    size *= extent;
  if (kernel.launch.workgroupSize.empty() && kernel.requiresWorkgroupSize)
    size = launched.workgroupSize;
  if (size > hardware.maxWorkgroupSize)
    return Limiter::WorkgroupSize;
  return size > largestWorkgroup(hardware, launched) ? std::optional(Limiter::Vgprs) : std::nullopt;
}

constexpr auto kFigures = std::to_array<FigureColumn>({
    {"wave_size", [](K k) { return Figure{k.waveSize}; }},
    {"instructions",
     [](K k) { return Figure{k.instructions, boundIf(k.incomplete, Bound::Lower)}; },
     "instructions"},
    {"vgprs", [](K k) { return Figure{k.referenced.vgprs, boundOfCounts(k)}; }, "vgprs"},
    {"agprs",
     [](K k) {
       return Figure{k.referenced.agprs, boundIf(k.referenced.agprs != 0, boundOfCounts(k))};
     },
     "agprs"},
    {"sgprs", [](K k) { return Figure{k.referenced.sgprs, boundOfCounts(k)}; }, "sgprs"},
    {"exact", [](K k) { return Figure{k.referenced.exact}; }},
    {"allocated_vgprs", [](K k) { return from(k.allocated, &RegisterCounts::vgprs); }},
    {"allocated_sgprs", [](K k) { return from(k.allocated, &RegisterCounts::sgprs); }},
    {"live_vgprs", [](K k) { return from(k.live, &Live::vgprs, boundOfCounts(k)); }, "live"},
    {"live_agprs", [](K k) { return from(k.live, &Live::agprs, boundOfCounts(k)); }},
    {"live_sgprs", [](K k) { return from(k.live, &Live::sgprs, boundOfCounts(k)); }},
    {"lds_bytes",
     [](K k) {
       return from(
           k.ldsBytes, [&](unsigned fixed) { return fixed + k.launch.ldsBytes.value_or(0); },
           boundIf(k.hasUnknownLds(), Bound::Lower));
     },
     "lds"},
    {"scratch_bytes",
     [](K k) { return Figure{k.scratchBytes, boundIf(k.hasDynamicStack, Bound::Lower)}; },
     "scratch"},
    {"spills", spillsOf, "spills"},
    {"waves_per_simd", wavesOf, "waves"},
    {"shed_vgprs", [](K k) { return shedOf(k, &Amounts::vgprs); }},
    {"shed_sgprs", [](K k) { return shedOf(k, &Amounts::sgprs); }},
    {"shed_lds_bytes", [](K k) { return shedOf(k, &Amounts::ldsBytes); }},
});

} // namespace

Resources withLaunch(Resources resources, const Launch& launch, const Hardware& hardware) {
  resources.ldsBytes += std::min(launch.ldsBytes.value_or(0),
                                 std::numeric_limits<unsigned>::max() - resources.ldsBytes);
  if (!launch.workgroupSize.empty()) {
    std::uint64_t size = 1;
    for (const unsigned extent : launch.workgroupSize)
      size = std::min<std::uint64_t>(size * extent, hardware.maxWorkgroupSize);
    resources.workgroupSize = static_cast<unsigned>(size);
  }
  return resources;
}

void rateOccupancy(KernelReport& kernel, const Hardware& hardware) {
  if (!kernel.resources)
    return;
  const Resources launched = withLaunch(*kernel.resources, kernel.launch, hardware);
  const std::optional<Limiter> obstacle = obstacleToLaunch(kernel, launched, hardware);
  kernel.occupancy = obstacle ? Occupancy{0, *obstacle} : occupancyOf(hardware, launched);
  kernel.nextWave = obstacle ? std::nullopt : nextWaveOf(hardware, launched);
}

std::span<const FigureColumn> figureColumns() { return kFigures; }

const FigureColumn& figureNamed(std::string_view name) {
  const auto* found = std::ranges::find(kFigures, name, &FigureColumn::name);
  assert(found != kFigures.end());
  return *found;
}

std::vector<std::string> sortKeys() {
  std::vector<std::string> keys{"input", "name", "target", "occupancy"};
  for (const FigureColumn& column : kFigures)
    if (!column.sortKey.empty())
      keys.emplace_back(column.sortKey);
  return keys;
}

void sortKernels(std::vector<KernelReport>& kernels, std::string_view key) {
  const auto* column = std::ranges::find(kFigures, key, &FigureColumn::sortKey);
  if (key == "name")
    std::ranges::stable_sort(kernels, {}, &KernelReport::name);
  else if (key == "target")
    std::ranges::stable_sort(kernels, {}, &KernelReport::target);
  else if (key == "waves" || key == "occupancy")
    std::ranges::stable_sort(kernels, {}, [](K k) { return wavesOf(k).value.value_or(~0U); });
  else if (column != kFigures.end())
    std::ranges::stable_sort(kernels, std::greater<>(), [&](K k) { return column->of(k).value; });
}

} // namespace gcnregs
