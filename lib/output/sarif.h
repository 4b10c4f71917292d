#pragma once

#include "gcnregs/model/report.h"

#include <llvm/Support/raw_ostream.h>

namespace gcnregs::output {

/// SARIF 2.1.0, with each rule's page as its help.
void writeSarif(llvm::raw_ostream& out, const Result& result, std::string_view version);

} // namespace gcnregs::output
