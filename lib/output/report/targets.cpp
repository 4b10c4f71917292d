// Groups the kernels of a report by target, and sums up each group in one row of a table.

#include "output/report/targets.h"

#include "model/figures.h"

#include <map>

namespace gcnregs::output {

std::vector<TargetSummary> summarizeTargets(std::span<const KernelReport> kernels) {
  const FigureColumn& spills = figureNamed("spills");
  std::map<std::string_view, TargetSummary> byTarget;
  for (const KernelReport& kernel : kernels) {
    TargetSummary& summary = byTarget[kernel.target];
    ++summary.kernels;
    summary.mostVgprs = std::max(summary.mostVgprs, kernel.referenced.vgprs);
    summary.mostSgprs = std::max(summary.mostSgprs, kernel.referenced.sgprs);
    if (kernel.occupancy)
      summary.fewestWaves =
          std::min(summary.fewestWaves.value_or(~0U), kernel.occupancy->wavesPerSimd);
    summary.withScratch += kernel.scratchBytes > 0U ? 1 : 0;
    summary.withSpills += spills.of(kernel).value > 0U ? 1 : 0;
  }
  std::vector<TargetSummary> summaries;
  summaries.reserve(byTarget.size());
  for (auto& [target, summary] : byTarget) {
    summary.target = target;
    summaries.push_back(std::move(summary));
  }
  return summaries;
}

Table targetTable(std::span<const TargetSummary> summaries) {
  Table table{{{"target"}}};
  for (const char* title :
       {"kernels", "most VGPRs", "most SGPRs", "fewest waves", "with scratch", "with spills"})
    table.columns.push_back({title, true});
  using std::to_string;
  for (const TargetSummary& row : summaries)
    table.rows.push_back({row.target, to_string(row.kernels), to_string(row.mostVgprs),
                          to_string(row.mostSgprs),
                          row.fewestWaves ? to_string(*row.fewestWaves) : "-",
                          to_string(row.withScratch), to_string(row.withSpills)});
  return table;
}

} // namespace gcnregs::output
