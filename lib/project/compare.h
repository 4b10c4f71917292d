#pragma once

#include "gcnregs/model/report.h"
#include "model/difference.h"

#include <span>

namespace gcnregs::project {

/// Compares the kernels of two builds. Kernels are paired by name and target, and those from files
/// of the same name are paired first. The remaining kernels are paired if they differ only in their
/// target's features or their template arguments.
std::vector<Difference> compare(const Result& before, const Result& after);

} // namespace gcnregs::project
