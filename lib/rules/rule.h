#pragma once

// Declares what a rule looks at (`Subject`), what it returns (`Diagnostic`, with any fix), and the
// function of each rule that checks a kernel.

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
  /// For a note on a wait or an `s_nop` that falls short, the text that the instruction should
  /// have. It ends the message. If the source gets a fix there, the fix's text takes its place.
  std::string rewrite = {};
};

/// The kind of change to a kernel's declared register counts that fixes a finding.
enum class CountFix : std::uint8_t { None, RaiseVectors, RaiseScalars, Lower };

/// What has to happen between two instructions: a wait, wait states, or some instructions.
struct Delay {
  isa::Wait wait = {};
  unsigned waitStates = 0;
  std::vector<std::string> instructions = {};
  /// If this is not 0, the delay ends with an `s_delay_alu` that names this dependency.
  unsigned aluDependency = 0;
};

/// A change to the spelling of one instruction. It either gives the instruction another mnemonic,
/// or makes an operand use a name in another register file.
struct Respelling {
  std::string mnemonic = {};
  std::string name = {};
  char oldFile =
      Spelling::kConstant; ///< How the operand uses `name` today, as in `Spelling::file`.
  char newFile = Spelling::kConstant;
};

/// The change to a kernel's code that fixes a finding. Amending an existing instruction is tried
/// first, and inserting new instructions second.
struct CodeFix {
  /// An existing wait or `s_nop` that can be strengthened by `amendment`, if there is one.
  std::optional<isa::Instruction> amended;
  Delay amendment = {};
  Offset before = 0; ///< The instruction that needs `insertion` before it.
  Delay insertion = {};
  /// The insertion has to follow the code at this offset. Within that limit it may stand earlier
  /// than `before`, for example in front of the call of a macro.
  Offset after = 0;
  /// The memory operations between `after` and `before` that the inserted wait lets stay in flight.
  /// If the wait moves in front of one of them, its count for that counter has to drop by one.
  std::vector<std::pair<Offset, isa::Counter>> youngerOperations = {};
  /// Set if the insertion has to stand between an `s_delay_alu` and the instruction that its second
  /// half applies to. The pair holds both. The fix turns the second half into a separate
  /// `s_delay_alu`, right before the instruction that it applies to.
  std::optional<std::pair<isa::Instruction, Offset>> splitDelay = {};
  /// If this is set, the fix adds no delay, and respells the instruction at `before` instead.
  std::optional<Respelling> respelling = {};

  /// Returns `insertion` with its wait counts lowered for a place earlier than `before`.
  /// `isSkipped` says whether the instruction at an offset is one that the insertion moves in front
  /// of.
  [[nodiscard]] Delay earlierInsertion(llvm::function_ref<bool(Offset)> isSkipped) const;
};

/// The identity of a finding, which does not depend on the wording of its message. It becomes
/// `Finding::cause` and `Finding::figures`.
///
/// Baselines store both, so a rule must keep its names and figures stable. Baselines before version
/// 3 hold only the words of the message that had a digit, and the figures are looked for among
/// those words, in order.
struct Cause {
  template <typename... Figures>
  Cause(std::string name,
        const Figures&... figures) // NOLINT(*-explicit-*): diagnostics list it in braces.
      : name(std::move(name)), figures{formatted("{}", figures)...} {}

  std::string name;
  std::vector<std::string> figures;
};

/// What a rule reports about one place, before the place is resolved to a location in a file. The
/// message is written to follow the words "kernel 'name' ".
struct Diagnostic {
  Anchor anchor;
  Cause cause;
  std::string message;
  std::vector<Remark> notes = {};
  CountFix countFix = CountFix::None;
  /// Whether this diagnostic shows the same fault as the one before it in the list, at a later
  /// instruction.
  bool isRepeat = false;
  /// In a fault's first diagnostic, the number of further places of the fault that got no
  /// diagnostic.
  unsigned unlisted = 0;
  /// Whether the fault is certain. An uncertain fault is by default at most a warning.
  bool isCertain = true;
  /// Whether compilers produce the reported pattern on purpose. In compiled code such a diagnostic
  /// is left out, for the reason in `Rule::exemption`.
  bool isCompilerHabit = false;
  /// The `Finding::cause` of another fault that would explain this diagnostic. While the kernel has
  /// a finding with that cause, this place is not reported. See `Occurrence::symptomOf`.
  std::string symptomOf = {};
  std::optional<CodeFix> change = {};
  /// The registers at fault. If the source has a name for them, a note gives that name.
  isa::Registers registers = {};
  std::optional<Measure> measure = {};
};

using Diagnostics = std::vector<Diagnostic>;

/// Returns the diagnostic with a measure attached. A baseline compares the measure's `amount` with
/// the stored one to tell whether the finding got worse.
inline Diagnostic measured(Diagnostic diagnostic, std::string_view name, std::uint64_t amount,
                           std::uint64_t limit = 0) {
  diagnostic.measure = {std::string(name), amount, limit};
  return diagnostic;
}

/// What a rule looks at.
struct Subject {
  const Kernel& kernel;
  const analysis::Analysis& analysis;
  std::span<const Budget* const> budgets = {}; ///< The user's budgets that match the kernel.
  /// Whether every place of a fault needs a diagnostic, and not just the first two. This is so when
  /// a fix has to cover all places, or when a baseline or a comment may hide some of them.
  bool listsAllPlaces = false;
  /// Whether the source has comments that silence the current rule on single lines. A fault may
  /// then be hidden on one line and still have to be reported on another.
  bool hasLineComments = false;
  /// The same kernel, analysed for the device that really runs it under HSA_OVERRIDE_GFX_VERSION.
  /// Only the rules of override.h use it.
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
Diagnostics bankConflict(const Subject& subject);
Diagnostics bufferResource(const Subject& subject);
Diagnostics clobberedName(const Subject& subject);
Diagnostics deadWrite(const Subject& subject);
Diagnostics deviceLimit(const Subject& subject);
Diagnostics endlessLoop(const Subject& subject);
Diagnostics hazard(const Subject& subject);
Diagnostics incompleteAnalysis(const Subject& subject);
Diagnostics kernargOverrun(const Subject& subject);
Diagnostics launchLimit(const Subject& subject);
Diagnostics ldsOverrun(const Subject& subject);
Diagnostics ldsRace(const Subject& subject);
Diagnostics ldsWait(const Subject& subject);
Diagnostics legacyWait(const Subject& subject);
Diagnostics lostCarry(const Subject& subject);
Diagnostics lostValue(const Subject& subject);
Diagnostics maybeUninitialized(const Subject& subject);
Diagnostics metadataMismatch(const Subject& subject);
Diagnostics misaligned(const Subject& subject);
Diagnostics missingEndpgm(const Subject& subject);
Diagnostics missingWait(const Subject& subject);
Diagnostics misusedName(const Subject& subject);
Diagnostics narrowIndex(const Subject& subject);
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
Diagnostics unpairedBarrier(const Subject& subject);
Diagnostics unrestoredExec(const Subject& subject);
Diagnostics vgprOverflow(const Subject& subject);
Diagnostics waveSizeMismatch(const Subject& subject);
Diagnostics wrongFlag(const Subject& subject);

} // namespace gcnregs::rules
