// Applies suppressions, and finds the settings that have no effect. `UsageTracker` marks each
// suppression comment and each ignore entry of the config when it hides a finding. At the end it
// gives a `Usage` for every suppression, budget and launch entry. Another input may use the same
// setting, so `Outcome::reportUnused` decides what to report only after all inputs are merged.

#include "driver/usage.h"

#include "support/format.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::driver {

std::optional<Finding> findingAboutSettings(const Selection& selection, std::string_view name,
                                            const std::string& message, const Location& origin) {
  const rules::Rule* rule = selection.rule(name);
  if (rule == nullptr)
    return std::nullopt;
  return Finding{.rule = std::string(name),
                 .severity = selection.severityOf(*rule),
                 .message = message,
                 .kernel = "",
                 .target = "",
                 .location = origin,
                 .notes = {},
                 .predicate = message};
}

UsageTracker::UsageTracker(input::Module& module, const std::string& path,
                           const Selection& selection, const input::SkippedComments& skipped)
    : module(module), compiledTexts(path), selection(selection), skipped(skipped),
      comments(edit::findSuppressions(module)) {
  for (const edit::Suppression& comment : comments.valid) {
    if (isSkipped(comment))
      continue;
    scopes.emplace(comment.scope, false);
    if (comment.scope.line != 0)
      rulesOnLines.insert(comment.scope.rule);
  }
}

// A comment in a compiled source is never reported as unused. The file is read only if a finding
// lies in it, and its other comments may serve code objects that this run does not see.
void UsageTracker::readCommentsOf(const std::string& compiledSource) {
  if (!readSources.insert(compiledSource).second)
    return;
  const input::SourceTexts::Text& text =
      compiledTexts.of(*module.debugInfo()->fileNamed(compiledSource));
  if (text.lines.empty() && text.buffer && text.buffer->getBuffer().contains(edit::kIgnoreMarker))
    module.assumptions.push_back(
        formatted("{} {}, so its {} comments are not used; compile it again", compiledSource,
                  text.problem, edit::kIgnoreMarker.str()));
  const edit::Suppressions found = edit::findSuppressions({compiledSource, text.contents});
  for (const edit::Suppression& comment : found.valid)
    scopes.emplace(comment.scope, false);
  llvm::append_range(comments.invalid, found.invalid);
}

bool UsageTracker::hide(const Finding& finding) {
  for (const Note& note : finding.notes)
    if (note.kind == Note::Kind::CompiledLine)
      readCommentsOf(note.location.file);
  bool isHidden = false;
  if (!scopes.empty())
    for (const edit::Scope& scope : edit::scopesOf(finding))
      if (const auto found = scopes.find(scope); found != scopes.end())
        isHidden = found->second = true;
  for (const auto& [ignore, pattern] : llvm::zip(selection.options.ignores, selection.ignored)) {
    for (const std::string& rule : ignore.rules) {
      if (!isHidden && finding.rule == rule && pattern.matches(finding.kernel)) {
        usedIgnores.insert(&rule);
        isHidden = true;
      }
    }
  }
  return isHidden;
}

std::vector<Usage> UsageTracker::conclude() const {
  const Options& options = selection.options;
  std::vector<Usage> usages;
  auto add = [&](std::optional<Finding> ifUnused, bool isUsed) {
    if (ifUnused)
      usages.push_back({std::move(*ifUnused), isUsed});
  };
  auto addIgnore = [&](const std::string& rule, const Location& origin, bool isUsed) {
    add(findingAboutSettings(selection, rules::kUnusedIgnoreRule,
                             "there is no " + rule + " finding to ignore here; remove this",
                             origin),
        isUsed || selection.rule(rule) == nullptr || !options.kernelPattern.empty());
  };
  for (const Note& problem : comments.invalid)
    add(findingAboutSettings(selection, rules::kInvalidIgnoreRule, problem.message,
                             problem.location),
        false);
  for (const edit::Suppression& comment : comments.valid)
    addIgnore(comment.scope.rule, comment.origin, !isSkipped(comment) && scopes.at(comment.scope));
  for (const Ignore& ignore : options.ignores)
    for (const std::string& rule : ignore.rules)
      addIgnore(rule, ignore.origin, usedIgnores.contains(&rule));
  for (size_t index = 0; index < options.budgets.size(); ++index)
    add(unusedBudget(options.budgets[index], selection),
        llvm::any_of(module.kernels,
                     [&](const Kernel& kernel) { return selection.matches(index, kernel); }));
  for (const auto& [launch, pattern] : llvm::zip(options.launches, selection.launched))
    add(unusedLaunch(launch, selection),
        llvm::any_of(module.kernels, [&, &own = pattern](const Kernel& kernel) {
          return own.matches(kernel.name);
        }));
  return usages;
}

std::optional<Finding> unusedBudget(const Budget& budget, const Selection& selection) {
  const Options& options = selection.options;
  if (budget.origin.file.empty() || !options.kernelPattern.empty() ||
      (!options.devices.empty() && !budget.targets.empty()))
    return std::nullopt;
  return findingAboutSettings(selection, rules::kUnusedBudgetRule,
                              "this budget matches no kernel that was checked", budget.origin);
}

std::optional<Finding> unusedLaunch(const KernelLaunch& launch, const Selection& selection) {
  if (launch.origin.file.empty() || !selection.options.kernelPattern.empty())
    return std::nullopt;
  return findingAboutSettings(selection, rules::kUnusedBudgetRule,
                              "this launch matches no kernel that was checked", launch.origin);
}

} // namespace gcnregs::driver
