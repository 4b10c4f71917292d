// Merges the results of jobs. A container is read by many jobs and a run has many inputs, so some
// facts are known only after merging: whether any input used a budget or a suppression, whether a
// container exceeded its size limit, and whether a file held any wanted GPU code.

#include "driver/job.h"

#include "support/format.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace gcnregs::driver {

void Outcome::append(Outcome other) {
  result.append(std::move(other.result));
  std::ranges::move(other.faults, std::back_inserter(faults));
  hasHarmfulFixes |= other.hasHarmfulFixes;
  warningsFail |= other.warningsFail;
  toleratedFindings += other.toleratedFindings;
  if (!atCursor.isSettled() && (other.atCursor.isSettled() || other.atCursor.definition))
    atCursor = std::move(other.atCursor);
  if (other.syntax)
    syntax = other.syntax;
  std::ranges::move(other.annotations, std::back_inserter(annotations));
  std::ranges::move(other.namedRegisters, std::back_inserter(namedRegisters));
  std::ranges::move(other.usages, std::back_inserter(usages));
  std::ranges::move(other.entries, std::back_inserter(entries));
  std::ranges::move(other.fixedSources, std::back_inserter(fixedSources));
  std::ranges::move(other.dependencies, std::back_inserter(dependencies));
  std::ranges::move(other.unfit, std::back_inserter(unfit));
  std::ranges::move(other.digests, std::back_inserter(digests));
}

void Outcome::foldFaults() {
  std::ranges::move(gcnregs::foldFaults(std::exchange(faults, {})),
                    std::back_inserter(result.findings));
}

void Outcome::reportUnused() {
  std::map<std::tuple<std::string, unsigned, unsigned, std::string>, Usage> byPlace;
  for (Usage& usage : std::exchange(usages, {})) {
    const Location& place = usage.ifUnused.location;
    const auto entry =
        byPlace.try_emplace({place.file, place.line, place.column, usage.ifUnused.message}, usage)
            .first;
    entry->second.isUsed |= usage.isUsed;
  }
  for (auto& [place, usage] : byPlace)
    if (!usage.isUsed)
      result.findings.push_back(std::move(usage.ifUnused));
}

Outcome outcomeOfInput(const Input& input, std::vector<JobResult> jobs) {
  Outcome outcome;
  std::set<std::string> otherTargets;
  std::vector<Unchecked> elsewhere;
  std::uint64_t expandedBytes = 0;
  for (JobResult& job : jobs) {
    expandedBytes += job.expandedBytes;
    std::ranges::move(job.elsewhere, std::back_inserter(elsewhere));
    outcome.append(std::move(job.outcome));
    otherTargets.insert(job.otherTargets.begin(), job.otherTargets.end());
  }
  Result& result = outcome.result;
  if (const std::uint64_t limit = jobs.front().expansionLimit; expandedBytes > limit)
    result.failures.push_back({input.path, "",
                               formatted("its members together expand to more than {} MiB, so not "
                                         "all were read; --max-size raises the limit",
                                         limit >> 20)});
  result.files = result.codeObjects == 0 ? 0 : 1;
  const bool hasNothingElse = result.codeObjects == 0 && otherTargets.empty();
  std::vector<Unchecked>& ifNamed = hasNothingElse ? result.failures : result.assumed;
  std::ranges::move(elsewhere, std::back_inserter(input.isNamed ? ifNamed : result.skipped));
  if (result.codeObjects != 0 || !result.failures.empty() || !outcome.unfit.empty())
    return outcome;

  std::vector<std::string> wanted;
  for (const Target& device : input.options->devices)
    wanted.push_back(device.id());
  if (!otherTargets.empty())
    (input.isNamed ? result.failures : result.skipped)
        .push_back({input.path, "",
                    formatted("no code for {}; it has {}", fmt::join(wanted, " or "),
                              fmt::join(otherTargets, ", "))});
  else if (input.isNamed)
    result.failures.push_back(
        {input.path, "",
         result.skipped.empty() ? "no AMD GPU code in it" : "no AMD GPU machine code in it"});
  return outcome;
}

} // namespace gcnregs::driver
