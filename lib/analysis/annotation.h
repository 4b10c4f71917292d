#pragma once

#include "analysis/analysis.h"
#include "model/annotation.h"

namespace gcnregs::analysis {

/// There is a row for each step of the graph. What only a reader knows of it is left empty, as is
/// the report.
Annotation annotationOf(const Kernel& kernel, const Analysis& analysis);

} // namespace gcnregs::analysis
