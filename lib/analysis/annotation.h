#pragma once

#include "analysis/analysis.h"
#include "model/annotation.h"

namespace gcnregs::analysis {

/// There is a row for each instruction, whose offset is that in `Code::bytes`. What only a reader
/// knows of it is left empty, as is the report. With `abridges`, a callee that an earlier kernel
/// has listed with the same figures has only the rows that the header refers to.
Annotation annotationOf(const Kernel& kernel, const Analysis& analysis, bool abridges);

} // namespace gcnregs::analysis
