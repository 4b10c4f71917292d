#pragma once

#include "gcnregs/options.h"
#include "model/kernel.h"
#include "rules/registry.h"
#include "support/pattern.h"

namespace gcnregs::driver {

/// The options in a form that is quick to query: the enabled rules and the compiled kernel
/// patterns.
class Selection {
public:
  /// Throws `Error` for an unknown rule or a malformed pattern.
  explicit Selection(const Options& options);

  /// The enabled rule of this name, or null if the rule is off.
  [[nodiscard]] const rules::Rule* rule(std::string_view name) const;
  /// The severity that the user chose for all of a rule's findings, if any.
  [[nodiscard]] std::optional<Severity> userSeverityOf(const rules::Rule& rule) const;
  /// The severity of a finding. The user's choice for the rule comes first. Without one, a certain
  /// finding has the rule's own severity, and an uncertain finding is a warning.
  [[nodiscard]] Severity severityOf(const rules::Rule& rule, bool isCertain = true) const {
    return userSeverityOf(rule).value_or(isCertain ? rule.severity : Severity::Warning);
  }

  /// Whether this run only measures kernels, as `report` does. The only rules that are then enabled
  /// are those which say that code could not be read, so that its register counts are missing or
  /// too low.
  [[nodiscard]] bool onlyMeasures() const;

  [[nodiscard]] bool matches(size_t budget, const Kernel& kernel) const;
  [[nodiscard]] std::vector<const Budget*> budgetsOf(const Kernel& kernel) const;
  [[nodiscard]] Launch launchOf(std::string_view kernel) const;

  const Options& options;
  std::vector<rules::Rule> rules;
  KernelPattern kernels;
  /// The kernel pattern of each entry of `Options::launches`.
  std::vector<KernelPattern> launched;
  /// The kernel pattern of each entry of `Options::ignores`.
  std::vector<KernelPattern> ignored;

private:
  std::vector<KernelPattern> budgeted;
};

/// Turns off all rules but those that say why a figure is missing or too low.
void keepOnlyMeasuringRules(Options& options);
bool isMeasuringRule(std::string_view rule);

/// The reason to skip a target that lacks one of the required features, or nothing if it has all.
std::optional<std::string> lackOf(const Target& target, std::span<const Feature* const> features);

} // namespace gcnregs::driver
