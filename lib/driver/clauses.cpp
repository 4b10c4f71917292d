#include "driver/clauses.h"

#include "project/comments.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::driver {
namespace {

class Clauses {
public:
  Clauses(const input::Module& module, const Selection& selection, Outcome& outcome)
      : module(module), selection(selection), outcome(outcome) {}

  void applyComments(const input::SourceText& source) {
    auto [suppressions, invalid] = project::findSuppressions(source, module.kernels);
    for (Note& fault : invalid)
      add(rules::kInvalidIgnoreRule, std::move(fault.message), fault.location, false);
    std::multimap<std::string_view, project::Suppression*> byKernel;
    for (project::Suppression& suppression : suppressions)
      byKernel.emplace(suppression.kernel, &suppression);
    hide([&](const Finding& finding) {
      bool isHidden = false;
      for (const std::string_view kernel : {std::string_view(), std::string_view(finding.kernel)})
        for (auto [name, suppression] : llvm::make_range(byKernel.equal_range(kernel)))
          if (suppression->covers(finding, &source == &module.texts.front()))
            isHidden = suppression->isUsed = true;
      return isHidden;
    });
    for (const project::Suppression& suppression : suppressions)
      addIgnore(suppression.rule, suppression.origin, suppression.isUsed);
  }

  void applyIgnores() {
    for (const auto& [ignore, pattern] : llvm::zip(selection.options.ignores, selection.ignored))
      for (const std::string& rule : ignore.rules)
        addIgnore(rule, ignore.origin, hide([&, &kernels = pattern](const Finding& finding) {
                    return finding.rule == rule && kernels.matches(finding.kernel);
                  }));
  }

  void noteBudgets() {
    const Options& options = selection.options;
    for (size_t index = 0; index < options.budgets.size(); ++index) {
      const Budget& budget = options.budgets[index];
      // A run that flags narrow to other devices says nothing about it.
      const bool isLeftOut = !options.devices.empty() && !budget.targets.empty();
      add(rules::kUnusedBudgetRule, "this budget matches no kernel that was checked", budget.origin,
          isLeftOut || budget.origin.file.empty() || !options.kernelPattern.empty() ||
              llvm::any_of(module.kernels,
                           [&](const Kernel& kernel) { return selection.matches(index, kernel); }));
    }
  }

private:
  bool hide(llvm::function_ref<bool(const Finding&)> isCovered) {
    const size_t hidden = std::erase_if(outcome.result.findings, isCovered);
    outcome.result.ignored += hidden;
    return hidden != 0;
  }

  void addIgnore(const std::string& rule, const Location& origin, bool isUsed) {
    add(rules::kUnusedIgnoreRule, "there is no " + rule + " finding to ignore here; remove this",
        origin,
        isUsed || selection.rule(rule) == nullptr || !selection.options.kernelPattern.empty());
  }

  void add(std::string_view name, std::string message, const Location& origin, bool isUsed) {
    if (const rules::Rule* rule = selection.rule(name))
      outcome.clauses.push_back(
          {{std::string(name), rule->severity, std::move(message), "", "", origin, {}}, isUsed});
  }

  const input::Module& module;
  const Selection& selection;
  Outcome& outcome;
};

} // namespace

void applyClauses(const input::Module& module, const Selection& selection, Outcome& outcome) {
  Clauses clauses(module, selection, outcome);
  for (const input::SourceText& source : module.texts)
    clauses.applyComments(source);
  clauses.applyIgnores();
  clauses.noteBudgets();
}

} // namespace gcnregs::driver
