#pragma once

#include "model/annotation.h"

#include <llvm/Support/raw_ostream.h>

#include <span>

namespace gcnregs::output {

/// The data from which the JSON and the HTML page of `annotate` are made.
struct AnnotatedInput {
  std::span<const Annotation> annotations;
  std::span<const Finding> findings;
  llvm::StringRef source; ///< The text that the rows' lines refer to; empty for a binary.
};

void writeAnnotationsJson(llvm::raw_ostream& out, const AnnotatedInput& input);
void writeAnnotationsHtml(llvm::raw_ostream& out, const AnnotatedInput& input);

} // namespace gcnregs::output
