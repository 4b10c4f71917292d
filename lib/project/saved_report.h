#pragma once

#include "gcnregs/model/report.h"

#include <llvm/ADT/StringRef.h>

namespace gcnregs::project {

/// Whether a file's contents start as JSON does, and so cannot be a kernel.
bool mayBeSavedReport(llvm::StringRef text);

/// Reads the kernels from the output of `report --format json`. If the run that wrote the report
/// could not read all of its input, the result has a failure. Throws `Error` if the text is not
/// such a report.
///
/// The kernels of the first release's reports have an occupancy, but no `resources`.
Result readSavedReport(llvm::StringRef text, const std::string& path);

} // namespace gcnregs::project
