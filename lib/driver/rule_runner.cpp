// Runs the rules, and takes their diagnostics through the steps that all rules share. An error that
// rests on code which is only presumed reachable is marked uncertain, and known compiler habits are
// exempted in compiled code. The remaining diagnostics wait in `pending` until `finish` gives each
// a severity, a location and a fix, and drops the suppressed ones.

#include "driver/rule_runner.h"

#include "rules/override.h"
#include "rules/support/spelling.h"
#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::driver {
namespace {

/// Runs one rule. An error has to rest on code that certainly belongs to the kernel, so the rule is
/// run again without the code that only an unknown jump or call can reach. If the second run finds
/// nothing, the diagnostics of the first are marked uncertain.
rules::Diagnostics diagnosticsOf(const rules::Rule& rule, const rules::Subject& subject) {
  rules::Diagnostics diagnostics =
      rule.check != nullptr ? rule.check(subject) : rules::Diagnostics();
  const analysis::Analysis* own = subject.analysis.beyondDoubt.get();
  if (diagnostics.empty() || own == nullptr || rule.severity != Severity::Error)
    return diagnostics;
  if (rules::Diagnostics sure = rule.check(
          {subject.kernel, *own, subject.budgets, subject.listsAllPlaces, subject.hasLineComments});
      !sure.empty())
    return sure;
  analysis::Occurrences unknown = own->imprecision(analysis::Imprecision::UnknownJump);
  unknown.add(own->imprecision(analysis::Imprecision::UnknownCall));
  for (rules::Diagnostic& diagnostic : diagnostics) {
    diagnostic.isCertain = false;
    diagnostic.notes.push_back(
        {unknown.first->offset,
         "this counts code that only an unknown target, such as this one's, can lead to; "
         "if that code is another function, give it a .type of @function"});
  }
  return diagnostics;
}

/// Whether a compiler wrote all the instructions that the diagnostic points at. Inline assembly
/// counts as written by hand.
bool isInCompiledCode(const Kernel& kernel, const rules::Diagnostic& diagnostic) {
  auto isInlineAssembly = [&](const Anchor& anchor) {
    const Offset* offset = std::get_if<Offset>(&anchor);
    return offset != nullptr && kernel.code->inlineAssembly.contains(*offset);
  };
  return kernel.byCompiler && !isInlineAssembly(diagnostic.anchor) &&
         std::ranges::none_of(diagnostic.notes, isInlineAssembly, &rules::Remark::anchor);
}

/// Attaches the planned fix to the finding. If the user asked for fixes and this finding will not
/// be fixed, a note says why.
void attach(edit::PlannedFix planned, Finding& finding, JobOptions::Fixes wanted) {
  finding.fix = std::move(planned.fix);
  if (wanted != JobOptions::Fixes::None && planned.obstacle)
    finding.notes.push_back(std::move(*planned.obstacle));
  if (wanted == JobOptions::Fixes::Safe && finding.fix && !finding.fix->isSafe)
    finding.notes.push_back({formatted("the fix {}, so it takes --unsafe-fixes",
                                       finding.fix->edits.front().size == 0
                                           ? "inserts an instruction"
                                           : "replaces an expression or lowers a count"),
                             finding.fix->edits.front().location});
}

} // namespace

void RuleRunner::check(const Kernel& kernel, const analysis::Analysis& analysis,
                       std::span<const Budget* const> budgets) {
  const bool hasBaseline = !selection.options.baseline.value_or("").empty();
  rules::Subject subject{kernel, analysis, budgets};
  for (const rules::Rule& rule : selection.rules) {
    subject.hasLineComments = usages.hasLineComment(rule.name);
    subject.listsAllPlaces = module.syntax || hasBaseline || subject.hasLineComments;
    add(subject, rule, diagnosticsOf(rule, subject));
  }
}

void RuleRunner::checkOnDevice(const Kernel& kernel, const analysis::Analysis& analysis,
                               const Processor& realDevice, analysis::Analyzer& analyzer) {
  Kernel moved = kernel;
  moved.target = {&realDevice};
  const analysis::Analysis movedAnalysis = analyzer.analyze(moved);
  const rules::Subject onRealDevice{moved, movedAnalysis};
  const rules::Subject subject{
      .kernel = kernel, .analysis = analysis, .onRealDevice = &onRealDevice};
  for (const rules::Rule& rule : rules::overrideRules()) {
    rules::Diagnostics diagnostics = rule.check(subject);
    for (rules::Diagnostic& diagnostic : diagnostics)
      // Offer no fix, because the code is right for the target that it was built for.
      diagnostic.change.reset();
    add(subject, rule, std::move(diagnostics));
  }
}

void RuleRunner::add(const rules::Subject& subject, const rules::Rule& rule,
                     rules::Diagnostics diagnostics) {
  bool isFaultOpen = false; // Whether an earlier place of the current fault has been kept.
  for (rules::Diagnostic& diagnostic : diagnostics) {
    isFaultOpen &= diagnostic.isRepeat;
    assert(!diagnostic.isCompilerHabit || !rule.exemption.empty());
    if (diagnostic.isCompilerHabit && isInCompiledCode(subject.kernel, diagnostic)) {
      if (!diagnostic.isRepeat)
        ++exempted[std::string(rule.name)];
      continue;
    }
    diagnostic.isRepeat = std::exchange(isFaultOpen, true);
    fixRequests.push_back(
        diagnostic.isRepeat
            ? fixRequests.back()
            : edit::FixRequest{&subject.kernel, assignmentsFor(subject, diagnostic.countFix)});
    fixRequests.back().change = std::move(diagnostic.change);
    noteName(subject, diagnostic);
    pending.push_back({&subject.kernel, &rule, std::move(diagnostic)});
  }
}

std::vector<Finding> RuleRunner::locate(isa::DecoderPool& decoders) {
  std::vector<input::Query> queries;
  for (const auto& [kernel, rule, diagnostic] : pending) {
    queries.push_back({kernel, diagnostic.anchor});
    for (const rules::Remark& note : diagnostic.notes)
      queries.push_back({kernel, note.anchor});
  }
  std::vector<input::Place> places = module.locate(queries, decoders);

  std::vector<Finding> findings;
  auto place = places.begin();
  for (auto& [kernel, rule, diagnostic] : pending) {
    Finding finding{.rule = std::string(rule->name),
                    .severity = selection.severityOf(*rule, diagnostic.isCertain),
                    .message = formatted("{} '{}' {}", kernel->isFunction ? "function" : "kernel",
                                         demangled(kernel->name), diagnostic.message),
                    .kernel = kernel->name,
                    .target = kernel->target.id(),
                    .location = std::move(place->location),
                    .notes = std::move(place->context),
                    .measure = std::move(diagnostic.measure),
                    .source = std::move(place->source),
                    .cause = std::move(diagnostic.cause.name),
                    .registers =
                        diagnostic.registers.count == 0 ? "" : nameOf(diagnostic.registers),
                    .figures = std::move(diagnostic.cause.figures),
                    .isCertain = diagnostic.isCertain,
                    .predicate = std::move(diagnostic.message)};
    ++place;
    for (rules::Remark& note : diagnostic.notes) {
      finding.notes.push_back({std::move(note.message), std::move(place->location)});
      std::ranges::move(place->context, std::back_inserter(finding.notes));
      ++place;
    }
    findings.push_back(std::move(finding));
  }
  return findings;
}

void RuleRunner::finish(isa::DecoderPool& decoders, JobOptions::Fixes wanted, Outcome& outcome) {
  outcome.result.exempted = std::move(exempted);
  if (pending.empty())
    return;
  std::vector<Finding> findings = locate(decoders);
  // Drop the code change of each suppressed place, so that the place cannot decide a value that the
  // fixes of other places share.
  std::vector<bool> isHidden;
  for (auto [finding, fixRequest] : llvm::zip(findings, fixRequests)) {
    isHidden.push_back(usages.hide(finding));
    if (isHidden.back())
      fixRequest.change.reset();
  }
  if (module.syntax)
    for (auto [finding, planned] : llvm::zip(findings, planFixes(fixRequests, module, decoders)))
      attach(std::move(planned), finding, wanted);

  for (auto [index, origin, finding] : llvm::enumerate(pending, findings)) {
    if (!origin.diagnostic.isRepeat)
      outcome.faults.push_back(
          {{}, origin.diagnostic.unlisted, selection.userSeverityOf(*origin.rule).has_value()});
    if (isHidden[index])
      ++outcome.result.ignored;
    else
      outcome.faults.back().occurrences.push_back(
          {std::move(finding), std::move(origin.diagnostic.symptomOf)});
  }
  std::erase_if(outcome.faults, [](const Fault& fault) { return fault.occurrences.empty(); });
}

} // namespace gcnregs::driver
