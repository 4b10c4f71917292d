#pragma once

#include "gcnregs/model/report.h"
#include "output/table.h"

#include <span>

namespace gcnregs::output {

/// A row per kernel, for people to read.
Table kernelTable(std::span<const KernelReport> kernels);

} // namespace gcnregs::output
