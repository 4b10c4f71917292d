#pragma once

#include "gcnregs/model/report.h"
#include "output/table.h"

#include <span>

namespace gcnregs::output {

/// A few figures that sum up all kernels of one target.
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
