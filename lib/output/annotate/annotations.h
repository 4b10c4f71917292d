#pragma once

#include "model/annotation.h"

#include <llvm/Support/raw_ostream.h>

#include <span>

namespace gcnregs::output {

/// What the JSON and the page are made from.
struct AnnotatedInput {
  std::span<const Annotation> annotations;
  std::span<const Finding> findings;
  llvm::StringRef source; ///< The text that the rows' lines refer to; empty for a binary.
};

void writeAnnotationsJson(llvm::raw_ostream& out, const AnnotatedInput& input);
void writeAnnotationsHtml(llvm::raw_ostream& out, const AnnotatedInput& input);

} // namespace gcnregs::output
