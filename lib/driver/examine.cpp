#include "driver/examine.h"

#include "analysis/analysis.h"
#include "analysis/liveness.h"
#include "driver/clauses.h"
#include "driver/listing.h"
#include "project/fixes.h"
#include "rules/rule.h"
#include "support/text.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::driver {
namespace {

struct Raised {
  const Kernel* kernel;
  const rules::Rule* rule;
  rules::Draft draft;
};

std::vector<Finding> locate(std::vector<Raised> raised, input::Module& module,
                            isa::DecoderPool& decoders) {
  std::vector<input::Query> queries;
  for (const auto& [kernel, rule, draft] : raised) {
    queries.push_back({kernel, draft.anchor});
    for (const rules::Remark& note : draft.notes)
      queries.push_back({kernel, note.anchor});
  }
  std::vector<input::Place> places = module.locate(queries, decoders);

  std::vector<Finding> findings;
  auto place = places.begin();
  for (auto& [kernel, rule, draft] : raised) {
    Finding finding{.rule = std::string(rule->name),
                    .severity = rule->severity,
                    .message = "kernel '" + demangled(kernel->name) + "' " + draft.message,
                    .kernel = kernel->name,
                    .target = kernel->target.id(),
                    .location = std::move(place->location),
                    .notes = std::move(place->context)};
    ++place;
    for (rules::Remark& note : draft.notes) {
      finding.notes.push_back({std::move(note.message), std::move(place->location)});
      std::ranges::move(place->context, std::back_inserter(finding.notes));
      ++place;
    }
    findings.push_back(std::move(finding));
  }
  return findings;
}

} // namespace

Outcome examine(input::Module& module, const Selection& selection, const Wishes& wishes,
                isa::DecoderPool& decoders) {
  Outcome outcome;
  Result& result = outcome.result;
  Listings listings(module, decoders);
  std::vector<Raised> raised;
  std::vector<project::Remedy> remedies;
  for (const Kernel& kernel : module.kernels) {
    if (!selection.kernels.matches(kernel.name))
      continue;
    const analysis::Analysis analysis =
        analysis::analyze(kernel, decoders.get(kernel.processor(), kernel.waveSize));
    result.kernels.push_back(analysis::reportOf(kernel, analysis));
    if (selection.options.measureLiveness)
      result.kernels.back().live = analysis::peakLiveness(kernel, analysis);
    if (wishes.annotations)
      listings.add(kernel, analysis, result.kernels.back());
    const std::vector<const Budget*> budgets = selection.budgetsOf(kernel);
    const rules::Subject subject{kernel, analysis, budgets, selection.options.workgroupSize};
    for (const rules::Rule& rule : selection.rules) {
      for (rules::Draft& draft : rule.check != nullptr ? rule.check(subject) : rules::Drafts()) {
        remedies.push_back({&kernel, remedyOf(subject, draft.repair)});
        raised.push_back({&kernel, &rule, std::move(draft)});
      }
    }
  }
  if (!raised.empty())
    result.findings = locate(std::move(raised), module, decoders);
  if (module.syntax && !remedies.empty())
    for (auto [finding, fix] : llvm::zip(result.findings, planFixes(remedies, module, decoders)))
      finding.fix = std::move(fix);
  applyClauses(module, selection, outcome);
  result.codeObjects = 1;
  for (const input::SourceText& text :
       wishes.dependencies ? module.texts : decltype(module.texts)())
    outcome.dependencies.push_back(text.name);
  for (std::string& problem : module.problems)
    result.failures.push_back({"", "", std::move(problem)});
  for (std::string& assumption : module.assumptions)
    result.assumed.push_back({"", "", std::move(assumption)});
  outcome.annotations = listings.finish();
  return outcome;
}

} // namespace gcnregs::driver
