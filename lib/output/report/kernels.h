#pragma once

#include "model/figures.h"
#include "output/table.h"

#include <span>

namespace gcnregs::output {

/// A row per kernel, for people to read. With a `width`, names are shortened and the columns that
/// matter least are left out until the rows fit.
Table kernelTable(std::span<const KernelReport> kernels, std::optional<size_t> width);

/// The sentences that explain the bounds in that table, if it has any.
std::vector<std::string> footnotesOf(std::span<const KernelReport> kernels);

/// A row per kernel, with one figure in each column, for programs and spreadsheets.
Table flatKernelTable(std::span<const KernelReport> kernels);

/// "12", "12+" for a lower bound, "<=8" for an upper one, or "-".
std::string describe(const Figure& figure);

/// "2 VGPRs and 512 B of LDS".
std::string describeAmounts(const Amounts& amounts);

/// "4 waves per SIMD, limited by VGPRs; shed 8 VGPRs for 5".
std::string describeOccupancy(const Occupancy& occupancy, const std::optional<NextWave>& next);
/// The same for a kernel that has one, and that it is an upper bound if it is.
std::string describeOccupancy(const KernelReport& kernel);

} // namespace gcnregs::output
