#pragma once

// Tells which findings of a build another build of the same kernels does not have.

#include "gcnregs/model/report.h"

#include <map>

namespace gcnregs::project {

using Findings = std::vector<const Finding*>;

/// Sorts the findings of a run by the kernel or function that they are about.
class FindingsByKernel {
public:
  using NameAndTarget = std::pair<std::string, std::string>;

  explicit FindingsByKernel(const Result& result);

  [[nodiscard]] Findings of(const KernelReport& kernel) const;

  /// The findings in functions that no kernel calls, which have no `KernelReport`.
  std::map<NameAndTarget, Findings> outsideKernels;

private:
  std::map<NameAndTarget, Findings> inKernels;
};

/// The findings in `after` that have no counterpart in `before`.
std::vector<Finding> newAmong(const Findings& after, Findings before);

} // namespace gcnregs::project
