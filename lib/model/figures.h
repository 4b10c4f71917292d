#pragma once

// The numeric figures of a kernel, such as its VGPR count, by the names that reports and
// comparisons use.

#include "gcnregs/model/report.h"

#include <cstdint>
#include <span>

namespace gcnregs {

/// Returns a kernel's resources with the launch applied. The launch adds its LDS, and may set the
/// workgroup size.
Resources withLaunch(Resources resources, const Launch& launch, const Hardware& hardware);

/// Sets the occupancy and the next wave from the kernel's resources and its launch. A launch that
/// cannot fit has 0 waves.
void rateOccupancy(KernelReport& kernel, const Hardware& hardware);

enum class Bound : std::uint8_t { Exact, Lower, Upper };

struct Figure {
  std::optional<unsigned> value;
  Bound bound = Bound::Exact;

  bool operator==(const Figure&) const = default;
};

struct FigureColumn {
  std::string_view name; ///< The name of the figure's column in a report's CSV.
  Figure (*of)(const KernelReport&);
  std::string_view sortKey = {};
};

std::span<const FigureColumn> figureColumns();
const FigureColumn& figureNamed(std::string_view name);

std::vector<std::string> sortKeys();

/// Sorts the kernels by `key`, which is one of `sortKeys`. When sorting by a figure, the worst
/// kernels come first. Kernels that compare equal keep their order.
void sortKernels(std::vector<KernelReport>& kernels, std::string_view key);

} // namespace gcnregs
