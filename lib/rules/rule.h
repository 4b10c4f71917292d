#pragma once

#include "analysis/cfg/analysis.h"
#include "gcnregs/options.h"
#include "isa/counters.h"
#include "model/kernel.h"
#include "support/format.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <string>
#include <vector>

namespace gcnregs::rules {

struct Remark {
  Anchor anchor;
  std::string message;
};

/// The change to a kernel's counts that ends a finding.
enum class CountFix : std::uint8_t { None, RaiseVectors, RaiseScalars, Lower };

/// What has to happen between two instructions: a wait, wait states, or some instructions.
struct Delay {
  isa::Wait wait = {};
  unsigned waitStates = 0;
  std::vector<std::string> instructions = {};
  unsigned aluDependency = 0; ///< If this is not 0, an `s_delay_alu` for it comes last.
};

/// The change to a kernel's code that ends a finding. An amendment is tried before an insertion.
struct CodeFix {
  std::optional<isa::Instruction> amended; ///< A wait or an `s_nop`, which takes `amendment` on.
  Delay amendment = {};
  Offset before = 0; ///< The instruction that needs `insertion` before it.
  Delay insertion = {};
  /// The insertion may also stand earlier, as at a macro's call, as long as it follows the code
  /// here.
  Offset after = 0;
  /// The memory operations between `after` and `before` that the wait's counts allow for.
  std::vector<std::pair<Offset, isa::Counter>> youngerOperations = {};
  /// An `s_delay_alu` whose span the insertion cannot stay out of, and the instruction that its
  /// second half is for. That half then becomes an `s_delay_alu` of its own, right before that
  /// instruction.
  std::optional<std::pair<isa::Instruction, Offset>> splitDelay = {};

  /// What to insert at an earlier place. `isSkipped` tells the instructions that then lie behind
  /// it.
  [[nodiscard]] Delay earlierInsertion(llvm::function_ref<bool(Offset)> isSkipped) const;
};

/// What a finding is, apart from its wording: `Finding::cause` and `Finding::figures`.
///
/// Baselines store both, so they must not change. Baselines before version 3 hold only the words of
/// the message that had a digit, and the figures are looked for among those, in order.
struct Cause {
  template <typename... Figures>
  Cause(std::string name,
        const Figures&... figures) // NOLINT(*-explicit-*): diagnostics list it in braces.
      : name(std::move(name)), figures{formatted("{}", figures)...} {}

  std::string name;
  std::vector<std::string> figures;
};

/// A finding before it has been located. Its message continues "kernel 'name' ".
struct Diagnostic {
  Anchor anchor;
  Cause cause;
  std::string message;
  std::vector<Remark> notes = {};
  CountFix countFix = CountFix::None;
  bool isRepeat = false; ///< It is the fault of the diagnostic before it, at a later instruction.
  unsigned unlisted =
      0; ///< In a fault's first diagnostic, the number of its places that have no diagnostic.
  bool isCertain = true; ///< If not, it is no more than a warning by default.
  /// Compilers do this on purpose, so in their code it falls under `Rule::exemption`.
  bool isCompilerHabit = false;
  std::string symptomOf = {}; ///< As in `Occurrence`.
  std::optional<CodeFix> change = {};
  isa::Registers registers = {}; ///< Those at fault. A note gives the source's name for them.
  std::optional<Measure> measure = {};
};

using Diagnostics = std::vector<Diagnostic>;

/// The diagnostic, with the figure by which a baseline tells whether it got worse.
inline Diagnostic measured(Diagnostic diagnostic, std::string_view name, std::uint64_t amount,
                           std::uint64_t limit = 0) {
  diagnostic.measure = {std::string(name), amount, limit};
  return diagnostic;
}

/// What a rule looks at.
struct Subject {
  const Kernel& kernel;
  const analysis::Analysis& analysis;
  std::span<const Budget* const> budgets = {}; ///< Those that match the kernel.
  /// A fix has to cover each place of a fault, or a baseline may hide some. So each needs a
  /// diagnostic.
  bool listsAllPlaces = false;
  bool hasLineComments =
      false; ///< A comment may hide this rule's fault on one line, and not on the next.
  /// The same kernel on the device that really runs it, where an override loads it there.
  const Subject* onRealDevice = nullptr;
};

/// Runs a check, and marks all of its diagnostics as cured by one change to the counts.
template <Diagnostics (*Check)(const Subject&), CountFix How>
Diagnostics withCountFix(const Subject& subject) {
  Diagnostics diagnostics = Check(subject);
  for (Diagnostic& diagnostic : diagnostics)
    diagnostic.countFix = How;
  return diagnostics;
}

// The rules on kernels. Each is defined in the file of its name, and `overBudget` in budget.cpp.
Diagnostics agprOverflow(const Subject& subject);
Diagnostics agprOverlap(const Subject& subject);
Diagnostics argumentLayout(const Subject& subject);
Diagnostics clobberedName(const Subject& subject);
Diagnostics deadWrite(const Subject& subject);
Diagnostics deviceLimit(const Subject& subject);
Diagnostics endlessLoop(const Subject& subject);
Diagnostics hazard(const Subject& subject);
Diagnostics incompleteAnalysis(const Subject& subject);
Diagnostics kernargOverrun(const Subject& subject);
Diagnostics launchLimit(const Subject& subject);
Diagnostics ldsOverrun(const Subject& subject);
Diagnostics ldsWait(const Subject& subject);
Diagnostics lostValue(const Subject& subject);
Diagnostics maybeUninitialized(const Subject& subject);
Diagnostics metadataMismatch(const Subject& subject);
Diagnostics misaligned(const Subject& subject);
Diagnostics missingEndpgm(const Subject& subject);
Diagnostics missingWait(const Subject& subject);
Diagnostics misusedName(const Subject& subject);
Diagnostics needlessWait(const Subject& subject);
Diagnostics overBudget(const Subject& subject);
Diagnostics overDeclared(const Subject& subject);
Diagnostics oversizedWorkgroup(const Subject& subject);
Diagnostics scratchDisabled(const Subject& subject);
Diagnostics scratchOverrun(const Subject& subject);
Diagnostics sgprOverflow(const Subject& subject);
Diagnostics staleCount(const Subject& subject);
Diagnostics stalePgmrsrc(const Subject& subject);
Diagnostics strictHazard(const Subject& subject);
Diagnostics undeclaredRegister(const Subject& subject);
Diagnostics uninitializedRead(const Subject& subject);
Diagnostics vgprOverflow(const Subject& subject);
Diagnostics waveSizeMismatch(const Subject& subject);

} // namespace gcnregs::rules
