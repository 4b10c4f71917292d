// Counts findings by rule, and folds those that repeat across many kernels. For folding, findings
// are grouped by their `Shape`, and only the first few of a large group are kept.

#include "output/findings/statistics.h"

#include <map>
#include <set>

namespace gcnregs::output {
namespace {

/// A finding's rule, severity, cause and kind of measure. Findings with the same shape are folded
/// together, whatever their figures.
using Shape = std::tuple<std::string_view, Severity, std::string_view, std::string_view>;

Shape shapeOf(const Finding& finding) {
  return {finding.rule, finding.severity, finding.cause,
          finding.measure ? std::string_view(finding.measure->name) : ""};
}

} // namespace

size_t kernelsWith(std::span<const Finding* const> findings) {
  std::set<std::array<std::string_view, 4>> kernels;
  for (const Finding* finding : findings)
    if (!finding->kernel.empty())
      kernels.insert(
          {finding->kernel, finding->target, finding->location.file, finding->location.member});
  return kernels.size();
}

std::vector<RuleCount> countByRule(std::span<const Finding> findings) {
  std::map<std::string_view, std::vector<const Finding*>> byRule;
  for (const Finding& finding : findings)
    byRule[finding.rule].push_back(&finding);
  std::vector<RuleCount> counts;
  for (const auto& [rule, own] : byRule) {
    RuleCount& count = counts.emplace_back(RuleCount{.rule = rule, .kernels = kernelsWith(own)});
    for (const Finding* finding : own) {
      ++(finding->severity == Severity::Error ? count.errors : count.warnings);
      count.fixable += finding->fix ? 1 : 0;
    }
  }
  std::ranges::stable_sort(counts, std::greater<>(),
                           [](const RuleCount& count) { return count.errors + count.warnings; });
  return counts;
}

Table statisticsTable(std::span<const Finding> findings) {
  Table table{
      {{"rule"}, {"errors", true}, {"warnings", true}, {"kernels", true}, {"fixable", true}}};
  using std::to_string;
  for (const RuleCount& count : countByRule(findings))
    table.rows.push_back({std::string(count.rule), to_string(count.errors),
                          to_string(count.warnings), to_string(count.kernels),
                          to_string(count.fixable)});
  return table;
}

std::vector<Folded> fold(std::span<const Finding> findings, bool keepsAll) {
  constexpr size_t kMostKernelsUnfolded = 50;
  constexpr size_t kKept = 3;
  std::map<Shape, std::vector<const Finding*>> byShape;
  std::vector<Folded> shown;
  for (const Finding& finding : findings) {
    shown.push_back({&finding});
    if (!keepsAll && findings.size() > kMostKernelsUnfolded)
      byShape[shapeOf(finding)].push_back(&finding);
  }
  for (const auto& [shape, alike] : byShape) {
    if (kernelsWith(alike) <= kMostKernelsUnfolded)
      continue;
    shown[alike[kKept - 1] - findings.data()].leftOut = alike.size() - kKept;
    for (const Finding* finding : std::span(alike).subspan(kKept))
      shown[finding - findings.data()].finding = nullptr;
  }
  std::erase_if(shown, [](const Folded& item) { return item.finding == nullptr; });
  return shown;
}

} // namespace gcnregs::output
