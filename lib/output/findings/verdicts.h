#pragma once

#include "gcnregs/model/report.h"

#include <llvm/Support/raw_ostream.h>

#include <span>

namespace gcnregs::output {

std::string_view nameOf(Status status);

/// A row per device for one file; else a row per file. `verdicts` has all devices for each file.
void writeGrid(llvm::raw_ostream& out, std::span<const Verdict> verdicts);

} // namespace gcnregs::output
