#pragma once

#include "gcnregs/model/report.h"
#include "model/fault.h"
#include "project/baseline_entry.h"

#include <map>
#include <span>

namespace gcnregs::project {

/// Says what the entries of versions 1 and 2 mean for today's findings in one input.
class OldBaselines {
public:
  explicit OldBaselines(std::span<const KernelReport> kernels) : kernels(kernels) {}

  /// The rules whose findings the entry may record. Some hazards that were strict when a release
  /// wrote the entry are now on by default.
  static std::vector<std::string> rulesFor(const BaselineEntry& entry);

  /// Whether the entry, which is for the finding's kernel and rule, records that finding.
  bool records(const BaselineEntry& entry, const Finding& finding);
  /// Whether the first release saw no fault here, because it gave the kernel more waves.
  bool wasWithinLimit(const Finding& finding);

  /// Takes the places that an entry for `recorded` stands for out of that finding's fault. Returns
  /// how many of them the entry cannot vouch for.
  static unsigned hidePlacesWith(const Finding& recorded, Fault& fault);

private:
  std::optional<Measure> measureOfFirstRelease(const Finding& finding);

  std::span<const KernelReport> kernels;
  std::map<std::pair<std::string_view, std::string_view>, const KernelReport*>
      byName; ///< Filled on demand.
};

} // namespace gcnregs::project
