#pragma once

// Offers the list of all rules, and finds a rule's entry and its documentation by name.

#include "gcnregs/model/finding.h"

#include <span>
#include <string_view>
#include <vector>

namespace gcnregs::rules {

struct Diagnostic;
struct Subject;

/// Whether a rule finds the same in one kernel on all processors that are siblings.
enum class Siblings : std::uint8_t {
  MayDiffer,
  /// The rule and its analyses read none of the facts in device/siblings.cpp, no mode of the
  /// target, and no count of AGPRs in the metadata. A kernel in which it has found nothing is not
  /// searched again for a sibling.
  Agree,
};

struct Rule {
  std::string_view name;
  /// The severity of those findings of the rule that are certain.
  Severity severity = Severity::Error;
  /// Checks one kernel. It is null for a rule that is not about a kernel, such as `unused-ignore`.
  std::vector<Diagnostic> (*check)(const Subject&) = nullptr;
  bool onByDefault = true;
  /// The reason why the rule's diagnostics with `isCompilerHabit` are left out in compiled code. It
  /// is empty if the rule has no such exemption.
  std::string_view exemption = {};
  Siblings siblings = Siblings::MayDiffer;
};

constexpr std::string_view kAssemblerRule = "assembler";
constexpr std::string_view kIncompleteAnalysisRule = "incomplete-analysis";
constexpr std::string_view kMissingWaitRule = "missing-wait";
constexpr std::string_view kLaunchLimitRule = "launch-limit";
constexpr std::string_view kLdsRaceRule = "lds-race";
constexpr std::string_view kLdsWaitRule = "lds-wait";
constexpr std::string_view kOverDeclaredRule = "over-declared";
constexpr std::string_view kBudgetRule = "budget";
constexpr std::string_view kUnusedBudgetRule = "unused-budget";
constexpr std::string_view kUnusedBaselineRule = "unused-baseline";
constexpr std::string_view kUnusedIgnoreRule = "unused-ignore";
constexpr std::string_view kInvalidIgnoreRule = "invalid-ignore";

/// Returns all rules, in the order in which a kernel's findings are shown.
std::span<const Rule> allRules();

/// Returns the rule with this name. If there is none, throws an `Error` that gives the nearest
/// name.
const Rule& ruleNamed(std::string_view name);

/// The rule's section of docs/rules.md, heading included.
std::string_view pageOf(const Rule& rule);

/// The first paragraph of the rule's section of docs/rules.md.
std::string_view summaryOf(const Rule& rule);

} // namespace gcnregs::rules
