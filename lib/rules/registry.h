#pragma once

#include "gcnregs/model/finding.h"

#include <span>
#include <string_view>
#include <vector>

namespace gcnregs::rules {

struct Diagnostic;
struct Subject;

struct Rule {
  std::string_view name;
  Severity severity = Severity::Error; ///< That of a finding which is certain.
  std::vector<Diagnostic> (*check)(const Subject&) = nullptr; ///< Null if it is not about a kernel.
  bool onByDefault = true;
  /// Why diagnostics with `isCompilerHabit` are left out in compiled code. Empty if the rule has
  /// none.
  std::string_view exemption = {};
};

constexpr std::string_view kAssemblerRule = "assembler";
constexpr std::string_view kIncompleteAnalysisRule = "incomplete-analysis";
constexpr std::string_view kMissingWaitRule = "missing-wait";
constexpr std::string_view kLaunchLimitRule = "launch-limit";
constexpr std::string_view kOverDeclaredRule = "over-declared";
constexpr std::string_view kBudgetRule = "budget";
constexpr std::string_view kUnusedBudgetRule = "unused-budget";
constexpr std::string_view kUnusedBaselineRule = "unused-baseline";
constexpr std::string_view kUnusedIgnoreRule = "unused-ignore";
constexpr std::string_view kInvalidIgnoreRule = "invalid-ignore";

/// In the order in which a kernel's findings are shown.
std::span<const Rule> allRules();

/// Throws an `Error` that gives the nearest name if there is no such rule.
const Rule& ruleNamed(std::string_view name);

/// The rule's section of docs/rules.md, heading included.
std::string_view pageOf(const Rule& rule);

/// The first paragraph of that section.
std::string_view summaryOf(const Rule& rule);

} // namespace gcnregs::rules
