// Summarizes an input that was checked for several devices. A device's verdict is the worst status
// among the targets whose code runs on it. A source is checked once per device, so one fault can be
// found several times. Such findings are matched by a key of their fields, and merged.

#include "driver/verdicts.h"

#include "rules/registry.h"
#include "support/format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <map>

namespace gcnregs::driver {
namespace {

/// The status of each target, which is decided by the target's most severe finding.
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

/// A key that is equal for two targets' findings if they are the same fault with the same fix.
/// LLVM's assembler gives only a message for an error, so there the message stands in for the
/// cause.
std::string identityOf(const Finding& finding) {
  const Location& place = finding.location;
  std::string key = formatted(
      "{}\n{}\n{}:{}:{}\n{} {} {}\n{}\n{}", finding.rule, finding.kernel, place.file, place.line,
      place.column, nameOf(finding.severity), finding.places, finding.registers,
      finding.rule == rules::kAssemblerRule ? finding.message : finding.cause,
      llvm::join(finding.figures, " "));
  for (const Note& note : finding.notes)
    key += formatted("\n{}", note.location.line);
  if (finding.fix)
    for (const Edit& edit : finding.fix->edits)
      key += '\n' + edit.replacement;
  return key;
}

/// Merges the findings that several targets share. The merged finding lists all those targets, and
/// keeps the message of the first.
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
