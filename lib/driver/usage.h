#pragma once

#include "driver/job.h"
#include "driver/selection.h"
#include "edit/comments.h"
#include "input/module.h"

#include <map>
#include <set>

namespace gcnregs::driver {

/// The suppressions and budgets that bear on a module, and which of them it has a use for.
class UsageTracker {
public:
  UsageTracker(const input::Module& module, const Selection& selection,
               const input::SkippedComments& skipped);

  [[nodiscard]] bool hasLineComment(std::string_view rule) const {
    return rulesOnLines.contains(rule);
  }
  /// Whether a comment or the config suppresses it.
  bool hide(const Finding& finding);
  /// Once all findings have been seen.
  [[nodiscard]] std::vector<Usage> conclude() const;

private:
  [[nodiscard]] bool isSkipped(const edit::Suppression& comment) const {
    return skipped.contains({comment.origin.file, comment.origin.line});
  }

  const input::Module& module;
  const Selection& selection;
  const input::SkippedComments& skipped;
  edit::Suppressions comments;
  std::map<edit::Scope, bool> scopes; ///< Whether each has hidden a finding.
  std::set<std::string_view> rulesOnLines;
  std::set<const std::string*> usedIgnores; ///< Among the rules of `Options::ignores`.
};

/// A finding about a config, a comment or a baseline. None if its rule is off.
std::optional<Finding> findingAboutSettings(const Selection& selection, std::string_view name,
                                            std::string message, const Location& origin);

/// The finding for a budget that matches no kernel, unless that rule is off or the run is too
/// narrow to tell.
std::optional<Finding> unusedBudget(const Budget& budget, const Selection& selection);
/// The same for an entry of `launches`.
std::optional<Finding> unusedLaunch(const KernelLaunch& launch, const Selection& selection);

} // namespace gcnregs::driver
