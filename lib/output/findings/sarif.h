#pragma once

#include "gcnregs/model/report.h"

#include <llvm/Support/raw_ostream.h>

namespace gcnregs::output {

/// SARIF 2.1.0, with each rule's page as its help. Unless `showsAll`, it is cut to what GitHub's
/// code scanning accepts, errors first, and says so in a notification. Returns the number of
/// findings left out.
size_t writeSarif(llvm::raw_ostream& out, const Result& result, std::string_view version,
                  bool showsAll);

} // namespace gcnregs::output
