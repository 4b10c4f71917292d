#pragma once

#include "gcnregs/model/report.h"

#include <llvm/Support/raw_ostream.h>

#include <span>

namespace gcnregs::output {

/// Returns a path such as "lib.so", or "lib.so(member)" for a member of a container.
std::string pathOf(const std::string& file, const std::string& member);

/// Returns the input's path and the reason, as in "lib.so: no AMD GPU code in it".
std::string describe(const Unchecked& input);

/// Writes a finding in the style of clang, with the line and a caret under it. Long chains of calls
/// are shortened, unless `showsAll` is set.
void writeFinding(llvm::raw_ostream& out, const Finding& finding, bool showsAll = false);

/// Writes all findings. Those that many kernels share are folded into a count, unless `showsAll` is
/// set.
void writeFindings(llvm::raw_ostream& out, std::span<const Finding> findings, bool showsAll);

/// Writes the findings, and the inputs that could not be checked, as a Markdown table for a pull
/// request.
void writeFindingsMarkdown(llvm::raw_ostream& out, const Result& result, bool showsAll);

/// Writes a note for each kind of instruction that makes the kernel's counts a lower bound.
void writeLowerBounds(llvm::raw_ostream& out, const KernelReport& kernel);

/// Explains a lower bound, as in "the target of this call is not known (and 2 places like it)".
std::string describe(const LowerBound& bound);

/// Writes a workflow command for each finding and failure, which GitHub Actions shows beside the
/// code.
void writeGithubAnnotations(llvm::raw_ostream& out, const Result& result);

/// Where a code host should show a finding. For compiled code that is the line of its source.
inline const Location& placeForCodeHost(const Finding& finding) {
  return finding.source ? *finding.source : finding.location;
}

/// Turns paths into those that a code host expects: relative to the root of the Git repository
/// around the working folder, or else to the working folder. A path outside that root becomes
/// absolute.
class RepositoryPaths {
public:
  RepositoryPaths();

  [[nodiscard]] std::string of(const std::string& path) const;

private:
  std::string root; ///< It ends with a slash.
};

/// Writes the summary line of a run, such as "1 error in 1 kernel (gfx906)".
void writeSummary(llvm::raw_ostream& out, const Result& result);

/// Returns sentences that say how many kernels were taken for compiled code, and which findings
/// were left out for that reason.
std::vector<std::string> describeExemptions(const Result& result);

/// Returns a line for each kernel whose LDS instructions were not all checked for races, and a line
/// with the total.
std::vector<std::string> describeLdsCoverage(const Result& result);

} // namespace gcnregs::output
