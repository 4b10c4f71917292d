#include "analysis/undefined/undefined_domain.h"

#include "analysis/cfg/calling_convention.h"
#include "analysis/dataflow/register_use.h"
#include "analysis/undefined/taint_step.h"

#include <map>

namespace gcnregs::analysis {
namespace {

using isa::ExecChange;
using isa::Property;

/// A callee that lies deeper is treated as unknown, since each level takes some of the stack.
constexpr unsigned kDeepestCall = 64;

/// What a callee gave for each way in which it has been entered.
struct CalleeOutcomes {
  explicit CalleeOutcomes(const Function&) {}

  using PartlyUnset = std::vector<std::array<std::uint32_t, 3>>;
  std::map<std::tuple<UnsetPolicy, RegisterSet, PartlyUnset>, UnsetOutcome> outcomes;
};

/// A kernel cannot write ttmp.
void setScalars(Taints& state) {
  state.registers.assign(0, 64, false);
  state.registers.assign(64, 64, false);
  state.registers.assign(Slots::kFirstSpecial, Slots::kFirstVector - Slots::kFirstSpecial, false);
}

void setVectors(Taints& state) {
  std::ranges::fill(std::span(state.registers.words).subspan(Slots::kFirstVector / 64), 0);
}

class UnsetDomain {
public:
  using State = Taints;
  static constexpr Direction kDirection = Direction::Forward;

  UnsetDomain(const Function& function, const UnsetPolicy& policy, unsigned depth)
      : function(function), policy(policy), depth(depth) {}

  bool join(Taints& state, const Taints& other) const {
    return state.join(other, policy.onEveryPath);
  }

  void enterBlock(Taints& state, BlockId id) {
    // An unknown jump may come here after anything that the function does.
    if (function.gap(Gap::UnknownJump).count != 0 && id != function.entries.front())
      state.registers.subtract(function.summarized<RegisterUse>().written);
    block = id;
    computedSgprs = 0;
    effects.erase(id);
    atReturns.erase(id);
  }

  void transfer(Taints& state, const Instruction& instruction) {
    Word touched = 0;
    for (const isa::Operand operand : instruction.operands())
      touched |=
          state.registers.within(policy.slots.of(operand.registers), operand.registers.count);
    if (touched != 0)
      execute(state, instruction);
    constexpr isa::Properties kOpaque =
        maskOf(Property::NotUnderstood) | maskOf(Property::IndexesRegisters);
    if ((instruction.form->properties & kOpaque) != 0 ||
        instruction.form->execChange != ExecChange::None)
      applySideEffects(state, instruction);
  }

  void knownCall(Taints& state, const Instruction& call, const Function& callee) {
    if (depth == kDeepestCall || policy.slots != Slots(*function.hardware))
      return unknownCall(state, call);
    checkHandedOn(state, call);
    const auto& use = callee.summarized<RegisterUse>();
    llvm::SmallVector<Taint, 0> returned;
    if (state.registers.intersects(use.inputs)) {
      const UnsetOutcome& outcome = enterCallee(state, callee, use);
      if (std::optional<UnsetEffect> effect = outcome.effect) {
        effect->origin = inCaller(state, effect->origin);
        effects.try_emplace(block, *effect);
      }
      returned = outcome.returned;
    }
    for (Taint& taint : returned)
      taint.origin = inCaller(state, taint.origin);
    state.registers.subtract(use.written);
    if (use.mayWriteAny)
      unknownCall(state, call);
    for (const Taint& taint : returned)
      state.put(taint);
  }

  void unknownCall(Taints& state, const Instruction& call) {
    checkHandedOn(state, call);
    setScalars(state);
    setVectors(state);
  }

  /// The paths that are known are still followed. In a callee, the jump may be a return.
  void unknownJump(const Taints&) { atReturns[block] = {}; }
  void returns(const Taints& state) { atReturns[block] = state; }

  /// A branch around code that no lane would run leaves no lane with an unset VGPR.
  [[nodiscard]] bool takesEdge(const Taints&, BlockId from, BlockId to) const {
    return policy.onEveryPath || to <= from + 1 ||
           function.lastOf(function.blocks[from]).opcode().condition != isa::Condition::Execz;
  }

  [[nodiscard]] UnsetOutcome outcome() const {
    UnsetOutcome result;
    if (!effects.empty())
      result.effect = effects.begin()->second;
    if (atReturns.empty())
      return result;
    Taints joined = atReturns.begin()->second;
    for (const auto& [id, state] : atReturns)
      join(joined, state);
    for (const Taint& taint : joined.listed())
      if (taint.origin.firstRead != nullptr && taint.lane == Taint::kAllLanes)
        result.returned.push_back(taint);
    return result;
  }

private:
  void execute(Taints& state, const Instruction& instruction) {
    Word unsetReads = 0;
    for (const isa::Operand operand : instruction.reads())
      unsetReads |=
          state.registers.within(policy.slots.of(operand.registers), operand.registers.count);
    if (unsetReads == 0 && instruction.operation() != isa::Operation::WriteLane) {
      for (const isa::Operand operand : instruction.writes())
        state.registers.assign(policy.slots.of(operand.registers), operand.registers.count, false);
      return;
    }
    if (const std::optional<UnsetEffect> effect =
            passTaintsOn(state, instruction, function, policy))
      effects.try_emplace(block, *effect);
    // Launch values are copied into place, and only the scratch resource is computed.
    const isa::Registers result = instruction.result();
    if (result.file == isa::RegisterFile::Sgpr &&
        result.first < (instruction.operation() == isa::Operation::Move ? 16 : 4))
      computedSgprs |= RegisterSet::ones(result.count) << result.first;
  }

  static void applySideEffects(Taints& state, const Instruction& instruction) {
    if (!instruction.isUnderstood() || instruction.opcode().has(isa::Trait::WritesAnySgpr))
      setScalars(state);
    if (!instruction.isUnderstood() || instruction.opcode().has(isa::Trait::WritesAnyVgpr))
      setVectors(state);
    const ExecChange change = instruction.form->execChange;
    if (change == ExecChange::None)
      return;
    state.hasLanesOff = change != ExecChange::Fills;
    // The lanes that come on now have not seen what the others wrote, as in the `else` of an `if`.
    if (change != ExecChange::Narrows)
      for (const Taint& taint : state.listed())
        if (taint.coversValue)
          state.registers.assign(taint.slot, 1, false);
  }

  void checkHandedOn(const Taints& state, const Instruction& call) {
    if (!policy.byCompiler)
      return;
    for (Word passed = computedSgprs & convention::handedOnSgprs(policy.hasScratch); passed != 0;
         passed &= passed - 1)
      if (const Taint taint = state.get(std::countr_zero(passed)); taint.isHarmful())
        effects.try_emplace(block, UnsetEffect{taint.origin, &call, Use::Argument});
  }

  const UnsetOutcome& enterCallee(const Taints& state, const Function& callee,
                                  const RegisterUse& use) {
    Taints passed;
    passed.hasLanesOff = true;
    passed.registers = use.inputs;
    passed.registers.intersect(state.registers);
    // Whatever else a compiler's function reads, it only saves for its caller.
    if (policy.byCompiler && convention::isKeptBy(callee)) {
      RegisterSet arguments;
      arguments.assign(0, convention::kArgumentSgprs, true);
      arguments.assign(Slots::kFirstTtmp, Slots::kFirstSpecial - Slots::kFirstTtmp, true);
      arguments.assign(Slots::kFirstVector, convention::kArgumentVgprs, true);
      passed.registers.intersect(arguments);
    }
    CalleeOutcomes::PartlyUnset parts;
    for (const Taint& listed : state.listed()) {
      const Taint taint = state.get(listed.slot);
      if (!passed.registers.contains(taint.slot) || taint.bits == ~0U)
        continue;
      passed.put({.slot = taint.slot,
                  .bits = taint.bits,
                  .soundBits = taint.soundBits,
                  .origin = {taint.slot}});
      parts.push_back({taint.slot, taint.bits, taint.soundBits});
    }
    auto& outcomes = callee.cached<CalleeOutcomes>().outcomes;
    const auto [entry, isNew] = outcomes.try_emplace({policy, passed.registers, std::move(parts)});
    if (isNew && passed.registers != RegisterSet())
      entry->second = followUnset(callee, callee.entries, passed, policy, depth + 1);
    return entry->second;
  }

  /// What a callee found at its entry may have been computed here, from something else.
  static Origin inCaller(const Taints& state, Origin origin) {
    Origin earlier = state.get(origin.slot).origin;
    if (earlier.firstRead != nullptr)
      return earlier;
    earlier.firstRead = origin.firstRead;
    while (earlier.count < origin.count && state.isAsAtEntry(earlier.slot + earlier.count))
      ++earlier.count;
    return earlier;
  }

  const Function& function;
  const UnsetPolicy policy;
  const unsigned depth;
  BlockId block = 0;
  Word computedSgprs = 0; ///< The low SGPRs that this block has filled from unset registers.
  // These are from each block's latest visit, which in the end is with its final state.
  std::map<BlockId, UnsetEffect> effects;
  std::map<BlockId, Taints> atReturns;
};

} // namespace

UnsetOutcome followUnset(const Function& function, std::span<const BlockId> entries,
                         const Taints& atEntry, const UnsetPolicy& policy, unsigned depth) {
  UnsetDomain domain(function, policy, depth);
  Solver solver(function, domain);
  for (const BlockId id : entries)
    solver.enter(id, atEntry);
  for (const BlockId id : function.presumed)
    solver.enter(id, {});
  // More paths can only leave less unset on every one, and sound code is cleared by a single sweep.
  solver.sweep();
  if (UnsetOutcome outcome = domain.outcome();
      policy.onEveryPath && !outcome.effect && outcome.returned.empty())
    return outcome;
  solver.solve();
  return domain.outcome();
}

} // namespace gcnregs::analysis
