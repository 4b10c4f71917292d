#pragma once

#include "model/figures.h"
#include "output/table.h"

#include <span>

namespace gcnregs::output {

/// Returns a table for people to read, with a row per kernel. If `width` is set, names are
/// shortened and the least important columns are left out until the rows fit.
Table kernelTable(std::span<const KernelReport> kernels, std::optional<size_t> width);

/// Returns the footnotes that explain any bounds, and any 0 waves, in `kernelTable`.
std::vector<std::string> footnotesOf(std::span<const KernelReport> kernels);

/// Returns a table for programs and spreadsheets, with a row per kernel and a single figure in each
/// column.
Table flatKernelTable(std::span<const KernelReport> kernels);

/// Formats a figure as "12", as "12+" for a lower bound, as "<=8" for an upper bound, or as "-" if
/// it has no value.
std::string describe(const Figure& figure);

/// Lists the amounts that are not 0, as in "2 VGPRs and 512 B of LDS".
std::string describeAmounts(const Amounts& amounts);

/// Whether the kernel's next wave would take fewer VGPRs, although the kernel already spills some.
/// Its compiler would only spill more, so no report advises that step.
bool spillsBeforeNextWave(const KernelReport& kernel);

/// Describes an occupancy, as in "4 waves per SIMD, limited by VGPRs; shed 8 VGPRs for 5".
std::string describeOccupancy(const Occupancy& occupancy, const std::optional<NextWave>& next);
/// Describes the kernel's occupancy, which must be set, and says whether it is only an upper bound.
std::string describeOccupancy(const KernelReport& kernel);

} // namespace gcnregs::output
