#pragma once

#include "gcnregs/model/report.h"
#include "output/table.h"

#include <span>

namespace gcnregs::output {

/// A row per kernel, for people to read.
Table kernelTable(std::span<const KernelReport> kernels);

/// A row per kernel, with one figure in each column, for programs and spreadsheets.
Table flatKernelTable(std::span<const KernelReport> kernels);

/// The value in a column of that table.
std::optional<unsigned> figureOf(const KernelReport& kernel, std::string_view column);

/// "2 VGPRs and 512 B of LDS".
std::string describeAmounts(const Amounts& amounts);
/// "4 waves per SIMD, limited by VGPRs; shed 8 VGPRs for 5".
std::string describeOccupancy(const Occupancy& occupancy, const std::optional<NextWave>& next);

std::vector<std::string> sortKeys();

/// Puts the kernels that are worst by one of the `sortKeys` first. Equal ones keep their order.
void sortKernels(std::vector<KernelReport>& kernels, std::string_view key);

} // namespace gcnregs::output
