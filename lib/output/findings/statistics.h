#pragma once

// Condenses a long list of findings, by counting them per rule or by folding similar ones.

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

/// Counts the findings of each rule. The most frequent rule comes first.
std::vector<RuleCount> countByRule(std::span<const Finding> findings);
Table statisticsTable(std::span<const Finding> findings);

/// The number of different kernels among the findings.
size_t kernelsWith(std::span<const Finding* const> findings);

/// A finding to show, and the number of similar findings that are left out after it.
struct Folded {
  const Finding* finding = nullptr;
  size_t leftOut = 0;
};

/// Selects the findings to show. If many kernels have findings that differ only in their figures,
/// only the first few of those are kept. With `keepsAll`, no finding is left out.
std::vector<Folded> fold(std::span<const Finding> findings, bool keepsAll);

} // namespace gcnregs::output
