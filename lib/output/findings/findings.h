#pragma once

#include "gcnregs/model/report.h"

#include <llvm/Support/raw_ostream.h>

#include <span>

namespace gcnregs::output {

/// "lib.so", or for a member of a container, "lib.so(the way to it)".
std::string pathOf(const std::string& file, const std::string& member);

/// "lib.so: no AMD GPU code in it".
std::string describe(const Unchecked& input);

/// Writes a finding in the style of clang, with the line and a caret under it. Long chains of calls
/// are shortened, unless `showsAll` is set.
void writeFinding(llvm::raw_ostream& out, const Finding& finding, bool showsAll = false);

/// All of them, with those that many kernels share folded into a count, unless `showsAll`.
void writeFindings(llvm::raw_ostream& out, std::span<const Finding> findings, bool showsAll);

/// The same as a table for a pull request, with the inputs that could not be checked.
void writeFindingsMarkdown(llvm::raw_ostream& out, const Result& result, bool showsAll);

/// A note at each kind of instruction that makes the kernel's counts a lower bound.
void writeLowerBounds(llvm::raw_ostream& out, const KernelReport& kernel);

/// "the target of this call is not known (and 2 places like it)".
std::string describe(const LowerBound& bound);

/// A line for each finding and failure, which GitHub Actions shows beside the code.
void writeGithubAnnotations(llvm::raw_ostream& out, const Result& result);

/// Where a code host should show a finding. For compiled code that is the line of its source.
inline const Location& placeForCodeHost(const Finding& finding) {
  return finding.source ? *finding.source : finding.location;
}

/// A path as a code host takes it: counted from the root of the Git repository around the working
/// folder, or else from the working folder. A path that lies outside becomes absolute.
std::string pathInRepository(const std::string& path);

/// "1 error in 1 kernel (gfx906)".
void writeSummary(llvm::raw_ostream& out, const Result& result);

/// Sentences on which code was taken for a compiler's, and on the findings that this has left out.
std::vector<std::string> describeExemptions(const Result& result);

/// A line for each kernel whose LDS instructions were not all checked for races, and one for the
/// sum.
std::vector<std::string> describeLdsCoverage(const Result& result);

} // namespace gcnregs::output
