#pragma once

#include "gcnregs/model/report.h"
#include "output/table.h"

#include <span>

namespace gcnregs::output {

/// The kernels of one target, in a few figures.
struct TargetSummary {
  std::string target;
  unsigned kernels = 0;
  unsigned mostVgprs = 0;
  unsigned mostSgprs = 0;
  std::optional<unsigned> fewestWaves = {};
  unsigned withScratch = 0;
  unsigned withSpills = 0;
};

std::vector<TargetSummary> summarizeTargets(std::span<const KernelReport> kernels);

Table targetTable(std::span<const TargetSummary> summaries);

} // namespace gcnregs::output
