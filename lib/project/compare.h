#pragma once

#include "gcnregs/model/report.h"
#include "model/difference.h"

#include <span>

namespace gcnregs::project {

/// Kernels are matched by name and target; of several, first by the name of their file. Those that
/// are left are matched if only their target's features or their template arguments differ.
std::vector<Difference> compare(const Result& before, const Result& after);

} // namespace gcnregs::project
