#include "driver/job.h"

#include "support/format.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace gcnregs::driver {

void Outcome::append(Outcome other) {
  result.append(std::move(other.result));
  if (other.syntax)
    syntax = other.syntax;
  std::ranges::move(other.annotations, std::back_inserter(annotations));
}

Outcome outcomeOfInput(const Input& input, std::vector<JobResult> jobs) {
  Outcome outcome;
  std::set<std::string> otherTargets;
  for (JobResult& job : jobs) {
    outcome.append(std::move(job.outcome));
    otherTargets.insert(job.otherTargets.begin(), job.otherTargets.end());
  }
  Result& result = outcome.result;
  result.files = result.codeObjects == 0 ? 0 : 1;
  if (result.codeObjects != 0 || !result.failures.empty())
    return outcome;

  if (!otherTargets.empty() && input.options->device)
    (input.isNamed ? result.failures : result.skipped)
        .push_back({input.path, "",
                    formatted("no code for {}; it has {}", input.options->device->id(),
                              fmt::join(otherTargets, ", "))});
  else if (input.isNamed)
    result.failures.push_back(
        {input.path, "",
         result.skipped.empty() ? "no AMD GPU code in it" : "no AMD GPU machine code in it"});
  return outcome;
}

} // namespace gcnregs::driver
