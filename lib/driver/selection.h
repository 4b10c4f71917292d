#pragma once

#include "gcnregs/options.h"
#include "model/kernel.h"
#include "rules/registry.h"
#include "support/pattern.h"

namespace gcnregs::driver {

/// The options, made ready to ask.
class Selection {
public:
  /// Throws `Error` for an unknown rule or a malformed pattern.
  explicit Selection(const Options& options);

  /// Null if the rule is off.
  [[nodiscard]] const rules::Rule* rule(std::string_view name) const;
  /// The severity that the user chose for all of a rule's findings, if any.
  [[nodiscard]] std::optional<Severity> userSeverityOf(const rules::Rule& rule) const;
  /// This decides each finding's level: the rule's own, or a warning if the finding is not certain,
  /// unless the user chose another.
  [[nodiscard]] Severity severityOf(const rules::Rule& rule, bool isCertain = true) const {
    return userSeverityOf(rule).value_or(isCertain ? rule.severity : Severity::Warning);
  }

  /// Whether no rule is on but those that say why a figure is missing or too low.
  [[nodiscard]] bool onlyMeasures() const;

  [[nodiscard]] bool matches(size_t budget, const Kernel& kernel) const;
  [[nodiscard]] std::vector<const Budget*> budgetsOf(const Kernel& kernel) const;
  [[nodiscard]] Launch launchOf(std::string_view kernel) const;

  const Options& options;
  std::vector<rules::Rule> rules;
  KernelPattern kernels;
  std::vector<KernelPattern> launched; ///< For each of `Options::launches`.
  std::vector<KernelPattern> ignored;  ///< For each of `Options::ignores`.

private:
  std::vector<KernelPattern> budgeted;
};

/// Turns off all rules but those that say why a figure is missing or too low.
void keepOnlyMeasuringRules(Options& options);
bool isMeasuringRule(std::string_view rule);

/// Why a target is skipped, if it lacks one of the features.
std::optional<std::string> lackOf(const Target& target, std::span<const Feature* const> features);

} // namespace gcnregs::driver
