#pragma once

#include "model/annotation.h"

#include <llvm/Support/raw_ostream.h>

#include <span>

namespace gcnregs::output {

/// Writes the disassembly of each kernel, with the same comments that an annotated source gets.
void writeDisassembly(llvm::raw_ostream& out, std::span<const Annotation> annotations,
                      bool withMap);

/// A row's text, with a label in place of the distance of a branch.
std::string labelledText(const Annotation& annotation, const Row& row);

} // namespace gcnregs::output
