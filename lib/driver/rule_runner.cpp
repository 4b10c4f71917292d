// Runs the rules, and takes their diagnostics through the steps that all rules share. An error that
// rests on code which is only presumed reachable is marked uncertain, and known compiler habits are
// exempted in compiled code. The remaining diagnostics wait in `pending` until `finish` gives each
// a severity, a location and a fix, and drops the suppressed ones.

#include "driver/rule_runner.h"

#include "driver/finding_notes.h"
#include "isa/llvm_target.h"
#include "model/fix_text.h"
#include "rules/override.h"
#include "rules/support/spelling.h"
#include "support/format.h"
#include "support/kernel_names.h"
#include "support/scanner.h"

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
  if (finding.fix && planned.remark)
    finding.notes.push_back(std::move(*planned.remark));
  if (wanted == JobOptions::Fixes::Safe && finding.fix && !finding.fix->isSafe)
    finding.notes.push_back(
        {formatted("the fix is to {}, which takes --unsafe-fixes", describe(*finding.fix)),
         finding.fix->edits.front().location});
}

} // namespace

// Each rule runs on the whole batch, but the diagnostics are kept in the order of the kernels.
void RuleRunner::check(std::span<AnalyzedKernel> batch) {
  struct Found {
    const rules::Rule* rule;
    rules::Subject subject;
    rules::Diagnostics diagnostics;
  };
  const bool hasBaseline = !selection.options.baseline.value_or("").empty();
  std::vector<Found> found;
  for (const rules::Rule& rule : selection.rules) {
    const bool hasLineComments = usages.mayHaveLineComment(rule.name);
    for (AnalyzedKernel& analyzed : batch) {
      const rules::Subject subject{analyzed.kernel, analyzed.analysis, analyzed.budgets,
                                   module.syntax || hasBaseline || hasLineComments,
                                   hasLineComments};
      if (analyzed.hasCleanSibling && rule.siblings == rules::Siblings::Agree) {
        assert(diagnosticsOf(rule, subject).empty());
        continue;
      }
      if (rules::Diagnostics diagnostics = diagnosticsOf(rule, subject); !diagnostics.empty()) {
        found.push_back({&rule, subject, std::move(diagnostics)});
        analyzed.hasDiagnostics = true;
      }
    }
  }
  for (const AnalyzedKernel& analyzed : batch)
    for (Found& one : found)
      if (&one.subject.kernel == &analyzed.kernel)
        add(one.subject, *one.rule, std::move(one.diagnostics));
}

void RuleRunner::checkOnDevice(AnalyzedKernel& analyzed, const Processor& realDevice,
                               analysis::Analyzer& analyzer) {
  const Kernel& kernel = analyzed.kernel;
  const analysis::Analysis& analysis = analyzed.analysis;
  if (!analysis.isDecoded)
    return check({&analyzed, 1});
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

RuleRunner::Located RuleRunner::findingOf(Pending& origin, std::span<input::Place> places,
                                          isa::DecoderPool& decoders) const {
  auto& [kernel, rule, diagnostic] = origin;
  const input::Place& own = places.front();
  Located located{
      {{.rule = std::string(rule->name),
        .severity = selection.severityOf(*rule, diagnostic.isCertain),
        .message = formatted("{} '{}' {}", kernel->isFunction ? "function" : "kernel",
                             shortenedName(kernel->name), diagnostic.message),
        .kernel = kernel->name,
        .target = kernel->target.id(),
        .location = own.location,
        .notes = {},
        .measure = std::move(diagnostic.measure),
        .source = own.source,
        .cause = std::move(diagnostic.cause.name),
        .registers = diagnostic.registers.count == 0 ? "" : nameOf(diagnostic.registers),
        .figures = std::move(diagnostic.cause.figures),
        .isCertain = diagnostic.isCertain,
        .predicate = std::move(diagnostic.message)},
       std::move(diagnostic.symptomOf)}};
  std::vector<Note>& notes = located.finding.notes;
  const Offset* offset = std::get_if<Offset>(&diagnostic.anchor);
  // A directive such as `.long` does not show which instruction it makes.
  if (offset != nullptr && module.syntax &&
      statementAt(own.location.text, own.location.column, dialectOf(*module.syntax))
          .mnemonic.starts_with(".") &&
      !isa::obstacleToDecoding(kernel->processor()))
    if (const std::string text = decoders.get(kernel->processor(), kernel->waveSize)
                                     .print(module.code.bytes.subspan(*offset));
        !text.starts_with("."))
      notes.push_back({"this encodes " + text, own.location});

  const input::Place* partner = nullptr;
  for (const auto& [note, place] : llvm::zip(diagnostic.notes, places.subspan(1)))
    if (partner == nullptr && std::holds_alternative<Offset>(note.anchor) &&
        note.anchor != diagnostic.anchor)
      partner = &place;
  if (const std::optional<unsigned> call =
          offset != nullptr ? findGuiltyCall(own, partner) : std::nullopt)
    located.guiltyCall = *call + static_cast<unsigned>(notes.size());

  NoteList list(notes);
  list.addStepsTo(own);
  for (auto [note, place] : llvm::zip(diagnostic.notes, places.subspan(1))) {
    if (!note.rewrite.empty())
      located.rewrites.emplace_back(notes.size(), std::move(note.rewrite));
    notes.push_back({std::move(note.message), place.location});
    list.addStepsTo(place);
  }
  return located;
}

std::vector<RuleRunner::Located> RuleRunner::locate(isa::DecoderPool& decoders) {
  std::vector<input::Query> queries;
  for (const auto& [kernel, rule, diagnostic] : pending) {
    queries.push_back({kernel, diagnostic.anchor});
    for (const rules::Remark& note : diagnostic.notes)
      queries.push_back({kernel, note.anchor});
  }
  std::vector<input::Place> places = module.locate(queries, decoders);

  std::vector<Located> findings;
  std::span rest = places;
  for (Pending& origin : pending) {
    const size_t count = origin.diagnostic.notes.size() + 1;
    findings.push_back(findingOf(origin, rest.first(count), decoders));
    rest = rest.subspan(count);
  }
  return findings;
}

void RuleRunner::finish(isa::DecoderPool& decoders, JobOptions::Fixes wanted, Outcome& outcome) {
  outcome.result.exempted = std::move(exempted);
  if (pending.empty())
    return;
  std::vector<Located> places = locate(decoders);
  // Drop the code change of each suppressed place, so that the place cannot decide a value that the
  // fixes of other places share.
  std::vector<bool> isHidden;
  for (auto [place, fixRequest] : llvm::zip(places, fixRequests)) {
    isHidden.push_back(usages.hide(place.finding));
    if (isHidden.back())
      fixRequest.change.reset();
  }
  std::vector<edit::PlannedFix> fixes = module.syntax
                                            ? planFixes(fixRequests, module, decoders)
                                            : std::vector<edit::PlannedFix>(places.size());
  for (auto [place, planned] : llvm::zip(places, fixes)) {
    // Several faults may share one wait, and then the fix makes it stricter than each one needs.
    for (const auto& [note, rewrite] : place.rewrites)
      place.finding.notes[note].message += planned.amended.empty() ? rewrite : planned.amended;
    attach(std::move(planned), place.finding, wanted);
  }

  for (auto [index, origin, place] : llvm::enumerate(pending, places)) {
    if (!origin.diagnostic.isRepeat)
      outcome.faults.push_back(
          {{}, origin.diagnostic.unlisted, selection.userSeverityOf(*origin.rule).has_value()});
    if (isHidden[index])
      ++outcome.result.ignored;
    else
      outcome.faults.back().occurrences.push_back(std::move(static_cast<Occurrence&>(place)));
  }
  std::erase_if(outcome.faults, [](const Fault& fault) { return fault.occurrences.empty(); });
}

} // namespace gcnregs::driver
