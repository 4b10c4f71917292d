// Adds up and words the counts of `LdsCoverage`, by the table of statuses in model/lds_use.h.

#include "output/findings/lds_coverage.h"

#include "model/lds_use.h"
#include "support/format.h"
#include "support/text.h"

namespace gcnregs::output {

LdsCoverage sumOfLdsCoverage(std::span<const KernelReport> kernels) {
  LdsCoverage sum;
  for (const KernelReport& kernel : kernels)
    if (kernel.ldsCoverage)
      for (const LdsStatusFacts& status : kLdsStatuses)
        sum.*status.count += *kernel.ldsCoverage.*status.count;
  return sum;
}

std::string describeJudgedShare(const LdsCoverage& coverage) {
  return formatted("{} of {} ({}%)", coverage.judged, counted(coverage.total(), "LDS instruction"),
                   100 * coverage.judged / std::max<std::uint64_t>(coverage.total(), 1));
}

std::string describe(const LdsCoverage& coverage) {
  std::string text = describeJudgedShare(coverage) + " checked for races";
  std::string_view separator = "; left out: ";
  for (const LdsStatusFacts& reason : kLdsStatuses)
    if (const std::uint64_t count = coverage.*reason.count; count != 0 && !reason.words.empty())
      text += formatted("{}{} {}", std::exchange(separator, ", "), count, reason.words);
  return text;
}

void writeLdsCoverage(JsonWriter& json, const std::optional<LdsCoverage>& coverage) {
  json.objectOrNull("lds_coverage", coverage, [&](const LdsCoverage& counts) {
    for (const LdsStatusFacts& status : llvm::reverse(kLdsStatuses))
      json.attribute(status.key, counts.*status.count);
  });
}

} // namespace gcnregs::output
