#include "driver/verdicts.h"

#include "support/format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <map>

namespace gcnregs::driver {
namespace {

/// The worst that each target has.
std::map<std::string, Status> statusByTarget(const Result& result) {
  std::map<std::string, Status> worst;
  for (const KernelReport& kernel : result.kernels)
    worst[kernel.target] = Status::Pass;
  for (const Finding& finding : result.findings)
    worst[finding.target] = std::max(
        worst[finding.target], finding.severity == Severity::Error ? Status::Fail : Status::Warn);
  return worst;
}

void addVerdicts(const Input& input, Outcome& outcome) {
  Result& result = outcome.result;
  if (result.codeObjects == 0 && outcome.unfit.empty() && result.failures.empty())
    return;
  const std::map<std::string, Status> statuses = statusByTarget(result);
  for (const Target& device : input.options->devices) {
    auto isFor = [&](const std::string& target) {
      return runsOn(resolveDevice(target).target, device);
    };
    Verdict verdict{input.path, device.id(), result.failures.empty() ? Status::Skip : Status::Fail};
    for (const auto& [target, status] : statuses)
      if (isFor(target))
        verdict.status = std::max(verdict.status, status);
    if (const auto unfit =
            llvm::find_if(outcome.unfit, [&](const Verdict& skip) { return isFor(skip.device); });
        verdict.status == Status::Skip)
      verdict.reason =
          unfit != outcome.unfit.end() ? unfit->reason : "it has no kernel for this device";
    result.verdicts.push_back(std::move(verdict));
  }
}

/// Puts `name` wherever the finding's messages name its own target.
void renameTarget(Finding& finding, llvm::StringRef name) {
  const llvm::StringRef id = finding.target;
  auto rename = [&](std::string& message) {
    // The kernel's name comes first, and may hold a processor's.
    const size_t start = message.starts_with("kernel '") ? message.find("' ") : 0;
    const std::string plain =
        llvm::join(llvm::split(llvm::StringRef(message).substr(start), id), id.split(':').first);
    message = message.substr(0, start) + llvm::join(llvm::split(plain, id.split(':').first), name);
  };
  rename(finding.message);
  for (Note& note : finding.notes)
    rename(note.message);
}

std::string identityOf(Finding finding) {
  renameTarget(finding, "");
  const Location& place = finding.location;
  std::string key = formatted("{}\n{}\n{}:{}:{}\n{}", finding.rule, finding.kernel, place.file,
                              place.line, place.column, finding.message);
  for (const Note& note : finding.notes)
    key += formatted("\n{}:{}", note.location.line, note.message);
  return key;
}

void mergeSharedFindings(std::vector<Finding>& findings) {
  std::map<std::string, size_t> indices;
  std::vector<Finding> merged;
  for (Finding& finding : findings) {
    const auto [entry, isNew] = indices.try_emplace(identityOf(finding), merged.size());
    const std::string target = finding.target;
    if (isNew)
      merged.push_back(std::move(finding));
    merged[entry->second].targets.push_back(target);
  }
  for (Finding& finding : merged)
    if (finding.targets.size() > 1)
      renameTarget(finding, "each of these devices");
  findings = std::move(merged);
}

} // namespace

void judgeByDevice(const Input& input, Outcome& outcome) {
  if (input.options->devices.size() > 1)
    addVerdicts(input, outcome);
  if (outcome.syntax && !outcome.result.findings.empty() &&
      statusByTarget(outcome.result).size() > 1)
    mergeSharedFindings(outcome.result.findings);
}

} // namespace gcnregs::driver
