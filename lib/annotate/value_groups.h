#pragma once

#include "annotate/source_view.h"

namespace gcnregs::annotate {

/// Groups the registers that are live at the peak. With a `view`, they are grouped by variable or
/// source line, and so are the spilled values. Without one, they are grouped by the author's names,
/// or else by the opcode that wrote them.
void groupValues(const analysis::Analysis& analysis, AnnotatedCode& code, SourceView* view);

} // namespace gcnregs::annotate
