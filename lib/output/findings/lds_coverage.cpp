// One table gives each reason its member, its key in JSON and its words.

#include "output/findings/lds_coverage.h"

#include "support/format.h"
#include "support/text.h"

namespace gcnregs::output {
namespace {

struct LdsReason {
  std::uint64_t LdsCoverage::* count;
  std::string_view key;
  std::string_view words;
};

constexpr auto kLdsReasons = std::to_array<LdsReason>({
    {&LdsCoverage::unknownSize, "unknown_size", "for want of a workgroup size"},
    {&LdsCoverage::notReached, "not_reached", "on paths that were not followed"},
    {&LdsCoverage::unsureLanes, "unsure_lanes", "under a mask that data or arguments decide"},
    {&LdsCoverage::unknownAddress, "unknown_address", "at unknown addresses"},
    {&LdsCoverage::inFunctions, "in_functions", "in called functions"},
});

} // namespace

LdsCoverage sumOfLdsCoverage(std::span<const KernelReport> kernels) {
  LdsCoverage sum;
  for (const KernelReport& kernel : kernels) {
    if (!kernel.ldsCoverage)
      continue;
    sum.judged += kernel.ldsCoverage->judged;
    for (const LdsReason& reason : kLdsReasons)
      sum.*reason.count += *kernel.ldsCoverage.*reason.count;
  }
  return sum;
}

std::string describeJudgedShare(const LdsCoverage& coverage) {
  return formatted("{} of {} ({}%)", coverage.judged, counted(coverage.total(), "LDS instruction"),
                   100 * coverage.judged / std::max<std::uint64_t>(coverage.total(), 1));
}

std::string describe(const LdsCoverage& coverage) {
  std::string text = describeJudgedShare(coverage) + " checked for races";
  std::string_view separator = "; left out: ";
  for (const LdsReason& reason : kLdsReasons)
    if (const std::uint64_t count = coverage.*reason.count; count != 0)
      text += formatted("{}{} {}", std::exchange(separator, ", "), count, reason.words);
  return text;
}

void writeLdsCoverage(JsonWriter& json, const std::optional<LdsCoverage>& coverage) {
  json.objectOrNull("lds_coverage", coverage, [&](const LdsCoverage& counts) {
    json.attribute("judged", counts.judged);
    for (const LdsReason& reason : kLdsReasons)
      json.attribute(reason.key, counts.*reason.count);
  });
}

} // namespace gcnregs::output
