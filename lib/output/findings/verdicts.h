#pragma once

#include "gcnregs/model/report.h"

#include <llvm/Support/raw_ostream.h>

#include <span>

namespace gcnregs::output {

std::string_view nameOf(Status status);

/// Writes a grid with a row per file and a column per device, or with a row per device if there is
/// only one file. `verdicts` must list the same devices for each file in turn.
void writeGrid(llvm::raw_ostream& out, std::span<const Verdict> verdicts);

} // namespace gcnregs::output
