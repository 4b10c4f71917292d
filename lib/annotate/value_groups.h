#pragma once

#include "annotate/source_view.h"

namespace gcnregs::annotate {

/// Groups what is live at the peak: by variable or source line if there is a view, and else by the
/// author's names and by runs. With a view it groups what is spilled too.
void groupValues(const analysis::Analysis& analysis, AnnotatedCode& code, SourceView* view);

} // namespace gcnregs::annotate
