#pragma once

#include "driver/job.h"
#include "driver/selection.h"
#include "edit/comments.h"
#include "input/elf/source_texts.h"
#include "input/module.h"

#include <map>
#include <set>

namespace gcnregs::driver {

/// Tracks the suppressions and budgets that apply to a module, and which of them the module uses.
class UsageTracker {
public:
  UsageTracker(input::Module& module, const std::string& path, const Selection& selection,
               const input::SkippedComments& skipped);

  /// Whether a comment may silence the rule on a single line. The compiled sources that DWARF names
  /// are read only when a finding lies in them, so they may always have one.
  [[nodiscard]] bool mayHaveLineComment(std::string_view rule) const {
    return rulesOnLines.contains(rule) || hasDebugInfo;
  }
  /// Returns whether a comment or the config suppresses the finding, and marks that suppression as
  /// used.
  bool hide(const Finding& finding);
  /// Lists each suppression, budget and launch entry, and whether this module used it. Call it
  /// after every finding has been passed to `hide`.
  [[nodiscard]] std::vector<Usage> conclude() const;

private:
  [[nodiscard]] bool isSkipped(const edit::Suppression& comment) const {
    return skipped.contains({comment.origin.file, comment.origin.line});
  }

  void readCommentsOf(const std::string& compiledSource);

  input::Module& module;
  const bool hasDebugInfo = module.hasDebugInfo();
  input::SourceTexts compiledTexts;
  std::set<std::string> readSources; ///< The paths that `readCommentsOf` has been called for.
  const Selection& selection;
  const input::SkippedComments& skipped;
  edit::Suppressions comments;
  /// For the scope of each suppression comment, whether the comment has hidden a finding.
  std::map<edit::Scope, bool> scopes;
  std::set<std::string_view> rulesOnLines;
  /// The rule names in `Options::ignores` that have hidden a finding, identified by address.
  std::set<const std::string*> usedIgnores;
};

/// Makes a finding about a config, a comment or a baseline. Returns nothing if the rule called
/// `name` is off.
std::optional<Finding> findingAboutSettings(const Selection& selection, std::string_view name,
                                            const std::string& message, const Location& origin);

/// The finding to report if `budget` matches no kernel. There is none if the rule is off, if the
/// budget is not from a file, or if a choice of kernels or devices makes the run too narrow to
/// tell.
std::optional<Finding> unusedBudget(const Budget& budget, const Selection& selection);
/// The finding to report if `launch` matches no kernel. There is none if the rule is off, if the
/// entry is not from a file, or if the run is limited by a kernel pattern.
std::optional<Finding> unusedLaunch(const KernelLaunch& launch, const Selection& selection);

} // namespace gcnregs::driver
