// The table of all rules, with the level and the default of each. A rule's page is not here:
// docs/rules.md is embedded when the program is built, and the section under the rule's name is cut
// from it.

#include "rules/registry.h"

#include "gcnregs/error.h"
#include "rules/rule.h"
#include "support/format.h"
#include "support/text.h"

namespace gcnregs::rules {
namespace {

constexpr std::string_view kManual =
#include "rules_manual.inc"
    ;

constexpr auto kRules = std::to_array<Rule>({
    {kAssemblerRule, Severity::Error},
    {"vgpr-overflow", Severity::Error, withCountFix<vgprOverflow, CountFix::RaiseVectors>},
    {"agpr-overflow", Severity::Error, withCountFix<agprOverflow, CountFix::RaiseVectors>},
    {"agpr-overlap", Severity::Error, withCountFix<agprOverlap, CountFix::RaiseVectors>},
    {"sgpr-overflow", Severity::Error, withCountFix<sgprOverflow, CountFix::RaiseScalars>},
    {"device-limit", Severity::Error, deviceLimit},
    {kLaunchLimitRule, Severity::Error, launchLimit},
    {"scratch-disabled", Severity::Error, scratchDisabled},
    {"misaligned", Severity::Error, misaligned},
    {kMissingWaitRule, Severity::Error, missingWait},
    {"hazard", Severity::Error, hazard, true,
     "LLVM adds no wait states for a hazard that lasts past the return of a function"},
    {kBudgetRule, Severity::Error, overBudget},
    {"undeclared-register", Severity::Warning, undeclaredRegister, true,
     "LLVM leaves the launch values that a kernel ignores out of its counts"},
    {"oversized-workgroup", Severity::Warning, oversizedWorkgroup},
    {"metadata-mismatch", Severity::Warning, metadataMismatch},
    {"stale-count", Severity::Warning, staleCount},
    {kOverDeclaredRule, Severity::Warning, withCountFix<overDeclared, CountFix::Lower>, true,
     "LLVM pads the count of a kernel whose LDS limits its occupancy anyway"},
    {"stale-pgmrsrc", Severity::Warning, stalePgmrsrc},
    {"wave-size-mismatch", Severity::Warning, waveSizeMismatch},
    {"kernarg-overrun", Severity::Warning, kernargOverrun, true,
     "a compiler widens a load past the last argument, and may then copy or spill all of it",
     Siblings::Agree},
    {"argument-layout", Severity::Warning, argumentLayout, true, "", Siblings::Agree},
    {kLdsRaceRule, Severity::Error, ldsRace, true, "", Siblings::Agree},
    {kLdsWaitRule, Severity::Warning, ldsWait, true,
     "LLVM lets a load to LDS follow its own wave's access to those bytes with no wait",
     Siblings::Agree},
    {"lds-overrun", Severity::Error, ldsOverrun, true,
     "HIP and Triton add LDS at launch, with no trace in the file", Siblings::Agree},
    {"scratch-overrun", Severity::Warning, scratchOverrun},
    {"clobbered-name", Severity::Warning, clobberedName},
    {"misused-name", Severity::Warning, misusedName},
    {"lost-value", Severity::Warning, lostValue, true,
     "a compiler reuses the part of a wide load that it has no use for, and reloads spills in "
     "vain"},
    {"lost-carry", Severity::Error, lostCarry, true,
     "a compiler leaves any old value in an address on a path where no lane uses it",
     Siblings::Agree},
    {"unpaired-barrier", Severity::Error, unpairedBarrier},
    {"buffer-resource", Severity::Error, bufferResource},
    {"wrong-flag", Severity::Warning, wrongFlag},
    {"unrestored-exec", Severity::Warning, unrestoredExec, true,
     "a compiler leaves a value unset in the lanes where the program does not define it, and "
     "restores no mask for a barrier at the end",
     Siblings::Agree},
    {"legacy-wait", Severity::Warning, legacyWait},
    {"endless-loop", Severity::Warning, endlessLoop, true,
     "a compiler turns some branches of lanes into a cycle that runs once", Siblings::Agree},
    {"missing-endpgm", Severity::Warning, missingEndpgm, true,
     "a compiler puts no s_endpgm where it was told that no path leads"},
    {"uninitialized-read", Severity::Warning, uninitializedRead, true,
     "a compiler keeps a path to scratch for a generic pointer, even in a kernel that has none",
     Siblings::Agree},
    {"maybe-uninitialized", Severity::Warning, maybeUninitialized, false},
    {"dead-write", Severity::Warning, deadWrite, false},
    {"strict-hazard", Severity::Warning, strictHazard, false},
    {"needless-wait", Severity::Warning, needlessWait, false},
    {"narrow-index", Severity::Warning, narrowIndex, false},
    {"bank-conflict", Severity::Warning, bankConflict, false},
    {kIncompleteAnalysisRule, Severity::Warning, incompleteAnalysis},
    {kUnusedBudgetRule, Severity::Warning},
    {kInvalidIgnoreRule, Severity::Warning},
    {kUnusedIgnoreRule, Severity::Warning, nullptr, false},
    {kUnusedBaselineRule, Severity::Warning, nullptr, false},
});

} // namespace

std::span<const Rule> allRules() { return kRules; }

const Rule& ruleNamed(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Rule& rule : kRules) {
    if (rule.name == name)
      return rule;
    names.push_back(rule.name);
  }
  throw Error(formatted("unknown rule '{}'; the nearest is '{}', and 'gcnregs explain' "
                        "lists them all",
                        name, nearestName(name, names)));
}

std::string_view pageOf(const Rule& rule) {
  const std::string_view rest = kManual.substr(kManual.find(formatted("\n## {}\n", rule.name)) + 1);
  return rest.substr(0, rest.find("\n## "));
}

std::string_view summaryOf(const Rule& rule) {
  const std::string_view page = pageOf(rule);
  const std::string_view body = page.substr(page.find("\n\n") + 2);
  return body.substr(0, body.find("\n\n"));
}

} // namespace gcnregs::rules
