#include "driver/job.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

namespace gcnregs::driver {

Result resultOfInput(const Input& input, std::vector<JobResult> jobs) {
  Result result;
  std::set<std::string> otherTargets;
  for (JobResult& job : jobs) {
    result.append(std::move(job.result));
    otherTargets.insert(job.otherTargets.begin(), job.otherTargets.end());
  }
  result.files = result.codeObjects == 0 ? 0 : 1;
  if (result.codeObjects != 0 || !result.failures.empty())
    return result;

  if (!otherTargets.empty() && input.options->device)
    (input.isNamed ? result.failures : result.skipped)
        .push_back({input.path, "",
                    fmt::format("no code for {}; it has {}", input.options->device->id(),
                                fmt::join(otherTargets, ", "))});
  else if (input.isNamed)
    result.failures.push_back(
        {input.path, "",
         result.skipped.empty() ? "no AMD GPU code in it" : "no AMD GPU machine code in it"});
  return result;
}

} // namespace gcnregs::driver
