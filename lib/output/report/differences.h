#pragma once

#include "model/difference.h"

#include <llvm/Support/raw_ostream.h>

#include <span>

namespace gcnregs::output {

// Writes the comparison of two builds. Kernels that stayed the same are counted, but not listed.
// Names are shortened to suit a terminal's `width`.

void writeDifferences(llvm::raw_ostream& out, std::span<const Difference> differences,
                      bool asMarkdown, std::optional<size_t> width, bool comparesFindings);
void writeDifferencesJson(llvm::raw_ostream& out, std::span<const Difference> differences,
                          bool comparesFindings);

} // namespace gcnregs::output
