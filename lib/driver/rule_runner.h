#pragma once

#include "driver/selection.h"
#include "driver/usage.h"
#include "edit/fixes.h"
#include "rules/rule.h"

namespace gcnregs::driver {

/// Runs the rules on the kernels of one module, and turns their drafts into located faults. It
/// gathers all drafts first, since a source may have to be assembled again to locate any of them.
class RuleRunner {
public:
  RuleRunner(input::Module& module, const Selection& selection, UsageTracker& usages)
      : module(module), selection(selection), usages(usages) {}

  void check(const Kernel& kernel, const analysis::Analysis& analysis,
             std::span<const Budget* const> budgets);
  /// Checks only what speaks against running the kernel on another device, under an override.
  void checkOnDevice(const Kernel& kernel, const analysis::Analysis& analysis,
                     const Processor& realDevice, analysis::Analyzer& analyzer);

  /// Adds the faults to the outcome, without the places that comments and the config suppress.
  void finish(isa::DecoderPool& decoders, JobOptions::Fixes wanted, Outcome& outcome);

private:
  struct Pending {
    const Kernel* kernel;
    const rules::Rule* rule;
    rules::Draft draft;
  };

  void add(const rules::Subject& subject, const rules::Rule& rule, rules::Drafts drafts);
  std::vector<Finding> locate(isa::DecoderPool& decoders);

  input::Module& module;
  const Selection& selection;
  UsageTracker& usages;
  std::vector<Pending> pending;
  std::vector<edit::Remedy> remedies; ///< One for each pending draft.
  std::map<std::string, unsigned> exempted;
};

} // namespace gcnregs::driver
