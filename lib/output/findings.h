#pragma once

#include "gcnregs/model/report.h"

#include <llvm/Support/raw_ostream.h>

namespace gcnregs::output {

/// "lib.so", or for a member of a container, "lib.so(the way to it)".
std::string pathOf(const std::string& file, const std::string& member);

/// In the style of clang, with the line and a caret under it.
void writeFinding(llvm::raw_ostream& out, const Finding& finding);

/// A note at each kind of instruction that makes the kernel's counts a lower bound.
void writeLowerBounds(llvm::raw_ostream& out, const KernelReport& kernel);

/// "the target of this call is not known (and 2 places like it)".
std::string describe(const LowerBound& bound);

/// As one line that GitHub Actions shows beside the code.
void writeGithubAnnotation(llvm::raw_ostream& out, const Finding& finding);

/// "1 error in 1 kernel (gfx906)".
void writeSummary(llvm::raw_ostream& out, const Result& result);

} // namespace gcnregs::output
