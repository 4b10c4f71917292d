// Answers which rules, budgets and launch settings apply to a kernel. A `Selection` validates the
// rule names, lists the enabled rules and compiles every kernel pattern once. Each list of patterns
// is parallel to the list in `Options` that it was compiled from.

#include "driver/selection.h"

#include "support/format.h"

#include <algorithm>

namespace gcnregs::driver {

Selection::Selection(const Options& options) : options(options), kernels(options.kernelPattern) {
  for (const auto& [name, level] : options.levels)
    rules::ruleNamed(name);
  for (const rules::Rule& rule : rules::allRules()) {
    const auto given = options.levels.find(std::string(rule.name));
    const Level byDefault = rule.onByDefault ? Level::On : Level::Off;
    const Level level = given == options.levels.end() ? byDefault : given->second;

    if (level != Level::Off)
      rules.push_back(rule);
  }
  for (const Budget& budget : options.budgets)
    budgeted.emplace_back(budget.kernelPattern);
  for (const Ignore& ignore : options.ignores)
    ignored.emplace_back(ignore.kernelPattern);
  for (const KernelLaunch& launch : options.launches)
    launched.emplace_back(launch.kernelPattern);
}

const rules::Rule* Selection::rule(std::string_view name) const {
  const auto found = std::ranges::find(rules, name, &rules::Rule::name);
  return found == rules.end() ? nullptr : &*found;
}

std::optional<Severity> Selection::userSeverityOf(const rules::Rule& rule) const {
  const auto given = options.levels.find(std::string(rule.name));
  if (given == options.levels.end() ||
      (given->second != Level::Warning && given->second != Level::Error))
    return std::nullopt;
  return given->second == Level::Error ? Severity::Error : Severity::Warning;
}

bool Selection::matches(size_t budget, const Kernel& kernel) const {
  const std::vector<Target>& targets = options.budgets[budget].targets;
  return (targets.empty() ||
          std::ranges::any_of(
              targets, [&](const Target& target) { return runsOn(kernel.target, target); })) &&
         budgeted[budget].matches(kernel.name);
}

std::vector<const Budget*> Selection::budgetsOf(const Kernel& kernel) const {
  std::vector<const Budget*> budgets;
  for (size_t index = 0; index < budgeted.size(); ++index)
    if (matches(index, kernel))
      budgets.push_back(&options.budgets[index]);
  return budgets;
}

Launch Selection::launchOf(std::string_view kernel) const {
  Launch launch{options.launchLdsBytes, options.workgroupSize};
  for (size_t index = 0; index < launched.size(); ++index)
    if (launched[index].matches(kernel))
      launch.overlay(options.launches[index].launch);
  return launch;
}

bool isMeasuringRule(std::string_view rule) {
  return rule == rules::kAssemblerRule || rule == rules::kIncompleteAnalysisRule;
}

void keepOnlyMeasuringRules(Options& options) {
  for (const rules::Rule& rule : rules::allRules())
    if (!isMeasuringRule(rule.name))
      options.levels[std::string(rule.name)] = Level::Off;
}

bool Selection::onlyMeasures() const {
  return std::ranges::all_of(rules, isMeasuringRule, &rules::Rule::name);
}

std::optional<std::string> lackOf(const Target& target, std::span<const Feature* const> features) {
  for (const Feature* feature : features)
    if (!feature->isIn(*target.processor))
      return formatted("{} lacks the required feature {}", target.processor->name, feature->name);
  return std::nullopt;
}

} // namespace gcnregs::driver
