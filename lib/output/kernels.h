#pragma once

#include "gcnregs/model/report.h"
#include "output/table.h"

#include <span>

namespace gcnregs::output {

/// A row per kernel, for people to read.
Table kernelTable(std::span<const KernelReport> kernels);

/// A row per kernel, with one figure in each column, for programs and spreadsheets.
Table flatKernelTable(std::span<const KernelReport> kernels);

/// "2 VGPRs and 512 B of LDS".
std::string describeAmounts(const Amounts& amounts);

std::vector<std::string> sortKeys();

/// Puts the kernels that are worst by one of the `sortKeys` first. Equal ones keep their order.
void sortKernels(std::vector<KernelReport>& kernels, std::string_view key);

} // namespace gcnregs::output
