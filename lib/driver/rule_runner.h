#pragma once

#include "driver/selection.h"
#include "driver/usage.h"
#include "edit/fixes.h"
#include "rules/rule.h"

namespace gcnregs::driver {

/// A kernel or a function that is ready for the rules.
struct AnalyzedKernel {
  const Kernel& kernel;
  analysis::Analysis analysis;
  std::vector<const Budget*> budgets = {};
  /// Whether the same kernel for a sibling of its processor has had no diagnostic.
  bool hasCleanSibling = false;
  bool hasDiagnostics = false; ///< `RuleRunner::check` sets this. Exempt diagnostics count too.
};

/// Runs the rules on the kernels of one module, and turns their diagnostics into located faults. It
/// gathers all diagnostics first, since locating any of them may mean assembling the source again.
class RuleRunner {
public:
  RuleRunner(input::Module& module, const Selection& selection, UsageTracker& usages)
      : module(module), selection(selection), usages(usages) {}

  void check(std::span<AnalyzedKernel> batch);
  /// Runs only the override rules, which find reasons why the kernel would not run correctly if an
  /// override loaded it on `realDevice` instead of its own target.
  void checkOnDevice(AnalyzedKernel& analyzed, const Processor& realDevice,
                     analysis::Analyzer& analyzer);

  /// Adds the faults to the outcome, without the places that comments and the config suppress.
  void finish(isa::DecoderPool& decoders, JobOptions::Fixes wanted, Outcome& outcome);

private:
  struct Pending {
    const Kernel* kernel;
    const rules::Rule* rule;
    rules::Diagnostic diagnostic;
  };

  /// A diagnostic that has become one place of a fault.
  struct Located : Occurrence {
    /// The index of each note that ends in a `Remark::rewrite`, with the rule's text for it.
    std::vector<std::pair<size_t, std::string>> rewrites = {};
  };

  void add(const rules::Subject& subject, const rules::Rule& rule, rules::Diagnostics diagnostics);
  std::vector<Located> locate(isa::DecoderPool& decoders);
  /// `places` holds the place of the diagnostic's anchor, and then that of each of its notes.
  Located findingOf(Pending& origin, std::span<input::Place> places,
                    isa::DecoderPool& decoders) const;

  input::Module& module;
  const Selection& selection;
  UsageTracker& usages;
  std::vector<Pending> pending;
  std::vector<edit::FixRequest> fixRequests; ///< One for each pending diagnostic.
  std::map<std::string, unsigned> exempted;
};

} // namespace gcnregs::driver
