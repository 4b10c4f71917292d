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
enum class Repair : std::uint8_t { None, RaiseVectors, RaiseScalars, Lower };

/// What has to happen between two instructions: a wait, wait states, or some instructions.
struct Delay {
  isa::Wait wait = {};
  unsigned waitStates = 0;
  std::vector<std::string> instructions = {};
  unsigned aluDependency = 0; ///< If this is not 0, an `s_delay_alu` for it comes last.
};

/// The change to a kernel's code that ends a finding. An amendment is tried before an insertion.
struct CodeChange {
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
        const Figures&... figures) // NOLINT(*-explicit-*): drafts list it in braces.
      : name(std::move(name)), figures{formatted("{}", figures)...} {}

  std::string name;
  std::vector<std::string> figures;
};

/// A finding before it has been located. Its message continues "kernel 'name' ".
struct Draft {
  Anchor anchor;
  Cause cause;
  std::string message;
  std::vector<Remark> notes = {};
  Repair repair = Repair::None;
  bool isRepeat = false; ///< It is the fault of the draft before it, at a later instruction.
  unsigned unlisted = 0; ///< In a fault's first draft, the number of its places that have no draft.
  bool isCertain = true; ///< If not, it is no more than a warning by default.
  /// Compilers do this on purpose, so in their code it falls under `Rule::exemption`.
  bool isCompilerHabit = false;
  std::string symptomOf = {}; ///< As in `Occurrence`.
  std::optional<CodeChange> change = {};
  isa::Registers registers = {}; ///< Those at fault. A note gives the source's name for them.
  std::optional<Measure> measure = {};
};

using Drafts = std::vector<Draft>;

/// The draft, with the figure by which a baseline tells whether it got worse.
inline Draft measured(Draft draft, std::string_view name, std::uint64_t amount,
                      std::uint64_t limit = 0) {
  draft.measure = {std::string(name), amount, limit};
  return draft;
}

/// What a rule looks at.
struct Subject {
  const Kernel& kernel;
  const analysis::Analysis& analysis;
  std::span<const Budget* const> budgets = {}; ///< Those that match the kernel.
  /// A fix has to cover each place of a fault, or a baseline may hide some. So each needs a draft.
  bool listsAllPlaces = false;
  bool hasLineComments =
      false; ///< A comment may hide this rule's fault on one line, and not on the next.
  /// The same kernel on the device that really runs it, where an override loads it there.
  const Subject* onRealDevice = nullptr;
};

// vector_registers.cpp
Drafts vgprOverflow(const Subject& subject);
Drafts agprOverflow(const Subject& subject);
Drafts agprOverlap(const Subject& subject);
Drafts undeclaredVectorRegisters(const Subject& subject);

// scalar_registers.cpp
Drafts sgprOverflow(const Subject& subject);
Drafts undeclaredScalarRegisters(const Subject& subject);

// device_limits.cpp
Drafts deviceLimit(const Subject& subject);

// workgroups.cpp
Drafts launchLimit(const Subject& subject);
Drafts oversizedWorkgroup(const Subject& subject);
Drafts stalePgmrsrc(const Subject& subject);
Drafts overDeclared(const Subject& subject);

// budget.cpp
Drafts overBudget(const Subject& subject);
// metadata.cpp
Drafts metadataMismatch(const Subject& subject);
Drafts staleCount(const Subject& subject);

// control_flow.cpp
Drafts incompleteAnalysis(const Subject& subject);
Drafts missingEndpgm(const Subject& subject);
Drafts waveSizeMismatch(const Subject& subject);

// arguments.cpp
Drafts kernargOverrun(const Subject& subject);
Drafts argumentLayout(const Subject& subject);

// scratch.cpp
Drafts scratchDisabled(const Subject& subject);
Drafts scratchOverrun(const Subject& subject);

// names.cpp
Drafts clobberedName(const Subject& subject);
Drafts misusedName(const Subject& subject);

// lost_values.cpp
Drafts lostValue(const Subject& subject);
Drafts deadWrite(const Subject& subject);

// Each of these has a file of its name.
Drafts endlessLoop(const Subject& subject);
Drafts ldsOverrun(const Subject& subject);
Drafts misaligned(const Subject& subject);

// waits.cpp
Drafts missingWait(const Subject& subject);
Drafts ldsWait(const Subject& subject);

// needless_wait.cpp
Drafts needlessWait(const Subject& subject);

// hazards.cpp
Drafts hazard(const Subject& subject);
Drafts strictHazard(const Subject& subject);

// unset_registers.cpp
Drafts uninitializedRead(const Subject& subject);
Drafts maybeUninitialized(const Subject& subject);

} // namespace gcnregs::rules
