#pragma once

#include "model/annotation.h"

#include <llvm/Support/raw_ostream.h>

#include <span>

namespace gcnregs::output {

/// The disassembly of each kernel, with the comments that a source would get.
void writeDisassembly(llvm::raw_ostream& out, std::span<const Annotation> annotations,
                      bool withMap);

/// `source` is the text that the rows' lines refer to; empty for a binary.
void writeAnnotationsJson(llvm::raw_ostream& out, std::span<const Annotation> annotations,
                          llvm::StringRef source);
void writeAnnotationsHtml(llvm::raw_ostream& out, std::span<const Annotation> annotations,
                          llvm::StringRef source);

} // namespace gcnregs::output
