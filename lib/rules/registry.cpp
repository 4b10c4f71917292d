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

Drafts undeclaredRegister(const Subject& subject) {
  Drafts drafts = undeclaredVectorRegisters(subject);
  std::ranges::move(undeclaredScalarRegisters(subject), std::back_inserter(drafts));
  return drafts;
}

constexpr auto kRules = std::to_array<Rule>({
    {kAssemblerRule, Severity::Error},
    {"vgpr-overflow", Severity::Error, vgprOverflow},
    {"agpr-overflow", Severity::Error, agprOverflow},
    {"agpr-overlap", Severity::Error, agprOverlap},
    {"sgpr-overflow", Severity::Error, sgprOverflow},
    {"device-limit", Severity::Error, deviceLimit},
    {"launch-limit", Severity::Error, launchLimit},
    {"scratch-disabled", Severity::Error, scratchDisabled},
    {"undeclared-register", Severity::Warning, undeclaredRegister},
    {"oversized-workgroup", Severity::Warning, oversizedWorkgroup},
    {"metadata-mismatch", Severity::Warning, metadataMismatch},
    {"stale-count", Severity::Warning, staleCount},
    {"over-declared", Severity::Warning, overDeclared},
    {"wave-size-mismatch", Severity::Warning, waveSizeMismatch},
    {"kernarg-overrun", Severity::Warning, kernargOverrun},
    {"missing-endpgm", Severity::Warning, missingEndpgm},
    {"uninitialized-read", Severity::Warning, uninitializedRead},
    {"maybe-uninitialized", Severity::Warning, maybeUninitialized, false},
    {kIncompleteAnalysisRule, Severity::Warning, incompleteAnalysis},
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
