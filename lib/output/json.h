#pragma once

// docs/formats.md describes these. Keys may be added, but never removed or changed.

#include "gcnregs/model/report.h"

#include <llvm/Support/raw_ostream.h>

namespace gcnregs::output {

constexpr int kJsonSchema = 1;

void writeFindingsJson(llvm::raw_ostream& out, const Result& result);
void writeKernelsJson(llvm::raw_ostream& out, const Result& result);

} // namespace gcnregs::output
