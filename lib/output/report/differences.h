#pragma once

#include "model/difference.h"

#include <llvm/Support/raw_ostream.h>

#include <span>

namespace gcnregs::output {

// Kernels that stayed the same are only counted. Names are shortened to suit a terminal's `width`.

void writeDifferences(llvm::raw_ostream& out, std::span<const Difference> differences,
                      bool asMarkdown, std::optional<size_t> width, bool comparesFindings);
void writeDifferencesJson(llvm::raw_ostream& out, std::span<const Difference> differences,
                          bool comparesFindings);

} // namespace gcnregs::output
