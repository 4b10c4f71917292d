#pragma once

// A kernel's figures, as reports and comparisons take them.

#include "gcnregs/model/report.h"

#include <cstdint>
#include <span>

namespace gcnregs {

/// What a launch makes of a kernel's own demands.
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
  std::string_view name; ///< Its column in a report's CSV.
  Figure (*of)(const KernelReport&);
  std::string_view sortKey = {};
};

std::span<const FigureColumn> figureColumns();
const FigureColumn& figureNamed(std::string_view name);

std::vector<std::string> sortKeys();

/// Puts the kernels that are worst by one of the `sortKeys` first. Equal ones keep their order.
void sortKernels(std::vector<KernelReport>& kernels, std::string_view key);

} // namespace gcnregs
