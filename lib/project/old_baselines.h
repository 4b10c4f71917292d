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

  /// Whether the entry records the finding. The caller has already matched their kernel and rule.
  bool records(const BaselineEntry& entry, const Finding& finding);
  /// Whether the first release saw no fault here, because it gave the kernel more waves.
  bool wasWithinLimit(const Finding& finding);

  /// Removes from the fault the places that an old entry for the finding `recorded` stands for.
  /// Returns how many of the removed places the entry cannot vouch for.
  static unsigned hidePlacesWith(const Finding& recorded, Fault& fault);

private:
  std::optional<Measure> measureOfFirstRelease(const Finding& finding);

  std::span<const KernelReport> kernels;
  std::map<std::pair<std::string_view, std::string_view>, const KernelReport*>
      byName; ///< The kernels by name and target. The map is filled when it is first needed.
};

} // namespace gcnregs::project
