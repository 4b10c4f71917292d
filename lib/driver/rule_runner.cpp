// Takes each rule's drafts through the steps that all rules share: doubt about presumed code, the
// exemption for compiled code, the level, the location, the fix, and suppression.

#include "driver/rule_runner.h"

#include "rules/override.h"
#include "rules/support/spelling.h"
#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::driver {
namespace {

/// An error has to rest on code that is the kernel's own beyond doubt. If only other code shows the
/// fault, it is not certain.
rules::Drafts draftsOf(const rules::Rule& rule, const rules::Subject& subject) {
  rules::Drafts drafts = rule.check != nullptr ? rule.check(subject) : rules::Drafts();
  const analysis::Analysis* own = subject.analysis.beyondDoubt.get();
  if (drafts.empty() || own == nullptr || rule.severity != Severity::Error)
    return drafts;
  if (rules::Drafts sure = rule.check(
          {subject.kernel, *own, subject.budgets, subject.listsAllPlaces, subject.hasLineComments});
      !sure.empty())
    return sure;
  analysis::Occurrences unknown = own->gap(analysis::Gap::UnknownJump);
  unknown.add(own->gap(analysis::Gap::UnknownCall));
  for (rules::Draft& draft : drafts) {
    draft.isCertain = false;
    draft.notes.push_back(
        {unknown.first->offset,
         "this counts code that only an unknown target, such as this one's, can lead to; "
         "if that code is another function, give it a .type of @function"});
  }
  return drafts;
}

/// Whether a compiler wrote all the instructions that the draft points at. Inline assembly counts
/// as written by hand.
bool isInCompiledCode(const Kernel& kernel, const rules::Draft& draft) {
  auto isInlineAssembly = [&](const Anchor& anchor) {
    const Offset* offset = std::get_if<Offset>(&anchor);
    return offset != nullptr && kernel.code->inlineAssembly.contains(*offset);
  };
  return kernel.byCompiler && !isInlineAssembly(draft.anchor) &&
         std::ranges::none_of(draft.notes, isInlineAssembly, &rules::Remark::anchor);
}

/// Where the user asked for fixes, a finding that gets none says why.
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
    add(subject, rule, draftsOf(rule, subject));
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
    rules::Drafts drafts = rule.check(subject);
    for (rules::Draft& draft : drafts)
      draft.change.reset(); // The code is right for its own target.
    add(subject, rule, std::move(drafts));
  }
}

void RuleRunner::add(const rules::Subject& subject, const rules::Rule& rule, rules::Drafts drafts) {
  bool isFaultOpen = false; // Whether an earlier place of the current fault has been kept.
  for (rules::Draft& draft : drafts) {
    isFaultOpen &= draft.isRepeat;
    assert(!draft.isCompilerHabit || !rule.exemption.empty());
    if (draft.isCompilerHabit && isInCompiledCode(subject.kernel, draft)) {
      if (!draft.isRepeat)
        ++exempted[std::string(rule.name)];
      continue;
    }
    draft.isRepeat = std::exchange(isFaultOpen, true);
    remedies.push_back(draft.isRepeat
                           ? remedies.back()
                           : edit::Remedy{&subject.kernel, remedyOf(subject, draft.repair)});
    remedies.back().change = std::move(draft.change);
    noteName(subject, draft);
    pending.push_back({&subject.kernel, &rule, std::move(draft)});
  }
}

std::vector<Finding> RuleRunner::locate(isa::DecoderPool& decoders) {
  std::vector<input::Query> queries;
  for (const auto& [kernel, rule, draft] : pending) {
    queries.push_back({kernel, draft.anchor});
    for (const rules::Remark& note : draft.notes)
      queries.push_back({kernel, note.anchor});
  }
  std::vector<input::Place> places = module.locate(queries, decoders);

  std::vector<Finding> findings;
  auto place = places.begin();
  for (auto& [kernel, rule, draft] : pending) {
    Finding finding{.rule = std::string(rule->name),
                    .severity = selection.severityOf(*rule, draft.isCertain),
                    .message = formatted("{} '{}' {}", kernel->isFunction ? "function" : "kernel",
                                         demangled(kernel->name), draft.message),
                    .kernel = kernel->name,
                    .target = kernel->target.id(),
                    .location = std::move(place->location),
                    .notes = std::move(place->context),
                    .measure = std::move(draft.measure),
                    .source = std::move(place->source),
                    .cause = std::move(draft.cause.name),
                    .registers = draft.registers.count == 0 ? "" : nameOf(draft.registers),
                    .figures = std::move(draft.cause.figures),
                    .isCertain = draft.isCertain,
                    .predicate = std::move(draft.message)};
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

void RuleRunner::finish(isa::DecoderPool& decoders, JobOptions::Fixes wanted, Outcome& outcome) {
  outcome.result.exempted = std::move(exempted);
  if (pending.empty())
    return;
  std::vector<Finding> findings = locate(decoders);
  // A suppressed place asks for no fix, so that it cannot decide a value that others share.
  std::vector<bool> isHidden;
  for (auto [finding, remedy] : llvm::zip(findings, remedies)) {
    isHidden.push_back(usages.hide(finding));
    if (isHidden.back())
      remedy.change.reset();
  }
  if (module.syntax)
    for (auto [finding, planned] : llvm::zip(findings, planFixes(remedies, module, decoders)))
      attach(std::move(planned), finding, wanted);

  for (auto [index, origin, finding] : llvm::enumerate(pending, findings)) {
    if (!origin.draft.isRepeat)
      outcome.faults.push_back(
          {{}, origin.draft.unlisted, selection.userSeverityOf(*origin.rule).has_value()});
    if (isHidden[index])
      ++outcome.result.ignored;
    else
      outcome.faults.back().occurrences.push_back(
          {std::move(finding), std::move(origin.draft.symptomOf)});
  }
  std::erase_if(outcome.faults, [](const Fault& fault) { return fault.occurrences.empty(); });
}

} // namespace gcnregs::driver
