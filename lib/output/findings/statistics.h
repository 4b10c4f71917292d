#pragma once

// Many findings, in few lines.

#include "gcnregs/model/finding.h"
#include "output/table.h"

#include <span>

namespace gcnregs::output {

struct RuleCount {
  std::string_view rule;
  unsigned errors = 0;
  unsigned warnings = 0;
  size_t kernels = 0;
  unsigned fixable = 0;
};

/// The most frequent rule comes first.
std::vector<RuleCount> countByRule(std::span<const Finding> findings);
Table statisticsTable(std::span<const Finding> findings);

/// The number of different kernels among the findings.
size_t kernelsWith(std::span<const Finding* const> findings);

/// A finding to show, and the number of those like it that are left out after it.
struct Folded {
  const Finding* finding = nullptr;
  size_t leftOut = 0;
};

/// Of findings that many kernels share, and that differ only in their numbers, this keeps the first
/// few. With `keepsAll` it leaves none out.
std::vector<Folded> fold(std::span<const Finding> findings, bool keepsAll);

} // namespace gcnregs::output
