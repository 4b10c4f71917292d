#pragma once

#include "gcnregs/model/report.h"

#include <llvm/Support/raw_ostream.h>

namespace gcnregs::output {

/// Writes the result as SARIF 2.1.0, with each rule's page as its help. Unless `showsAll` is set,
/// the log is cut to what GitHub's code scanning accepts. Errors are then kept first, and a
/// notification reports the cut. Returns the number of findings left out.
size_t writeSarif(llvm::raw_ostream& out, const Result& result, std::string_view version,
                  bool showsAll);

} // namespace gcnregs::output
