// A forward data-flow problem that follows undefined values through a function. The state is
// `Taints`, and taint_step.cpp passes the taints through each instruction. For each block, the
// domain records where an undefined value has an effect, such as forming an address or steering a
// branch. A callee is solved separately for each set of undefined inputs, and that result is
// cached.

#include "analysis/undefined/undefined_domain.h"

#include "analysis/cfg/calling_convention.h"
#include "analysis/dataflow/register_use.h"
#include "analysis/undefined/idle_branches.h"
#include "analysis/undefined/taint_step.h"

#include <map>
#include <set>

namespace gcnregs::analysis {
namespace {

using isa::ExecChange;
using isa::Property;

/// The search recurses for each level of calls, so it gives up on calls that are nested deeper than
/// this to protect the stack.
constexpr unsigned kDeepestCall = 64;

/// The undefined inputs and the policy with which a callee is entered. This is the key under which
/// the callee's outcome is cached.
struct CalleeEntry {
  UndefinedPolicy policy;
  RegisterSet undefined;
  /// The registers of which only some bits are undefined, each as its slot, `Taint::bits` and
  /// `Taint::soundBits`.
  std::vector<std::array<std::uint32_t, 3>> partly;
  unsigned depth = 0;

  auto operator<=>(const CalleeEntry&) const = default;
};

/// What a callee does with the undefined values that it is entered with, cached for each
/// `CalleeEntry`.
struct CalleeOutcome : UndefinedOutcome {
  CalleeOutcome(const Function& callee, const CalleeEntry& entry) {
    if (entry.undefined.empty())
      return;
    Taints passed;
    passed.registers = entry.undefined;
    for (const auto& [index, bits, soundBits] : entry.partly) {
      const auto slot = static_cast<std::uint16_t>(index);
      passed.put({.slot = slot, .bits = bits, .soundBits = soundBits, .origin = {slot}});
    }
    UndefinedOutcome::operator=(
        followUndefined(callee, callee.entries, passed, entry.policy, entry.depth));
  }
};

bool onlySteers(Use use) { return use == Use::Branch || use == Use::Exec; }

/// Marks all scalar registers as defined, except the ttmp registers, which a kernel cannot write.
void defineScalars(Taints& state) {
  state.registers.assign(0, 64, false);
  state.registers.assign(64, 64, false);
  state.registers.assign(isa::kFirstSpecialSlot, isa::kFirstVectorSlot - isa::kFirstSpecialSlot,
                         false);
}

void defineVectors(Taints& state) {
  std::ranges::fill(std::span(state.registers.words).subspan(isa::kFirstVectorSlot / 64), 0);
}

class UndefinedDomain {
public:
  using State = Taints;
  static constexpr Direction kDirection = Direction::Forward;

  UndefinedDomain(const Function& function, const UndefinedPolicy& policy, unsigned depth)
      : function(function), policy(policy), depth(depth) {}

  bool join(Taints& state, const Taints& other) const {
    return state.join(other, policy.onEveryPath);
  }

  void enterBlock(Taints& state, BlockId id) {
    // An unknown jump may reach this block after any instruction of the function, so every register
    // that the function writes anywhere counts as defined here.
    if (function.imprecision(Imprecision::UnknownJump).count != 0 && id != function.entries.front())
      state.registers.subtract(policy.slots.of(function.summarized<RegisterUse>().written));
    block = id;
    computedSgprs = 0;
    effects.erase(id);
    atReturns.erase(id);
  }

  void transfer(Taints& state, const Instruction& instruction) {
    if (policy.slots.namesAnyOf(instruction, state.registers))
      execute(state, instruction);
    constexpr isa::Properties kOpaque =
        maskOf(Property::NotUnderstood) | maskOf(Property::IndexesRegisters);
    if ((instruction.form->properties & kOpaque) != 0 ||
        instruction.form->execChange != ExecChange::None)
      applySideEffects(state, instruction);
  }

  void knownCall(Taints& state, const Instruction& call, const Function& callee) {
    checkHandedOn(state, call);
    const auto& use = callee.summarized<RegisterUse>();
    const RegisterSet inputs = policy.slots.of(use.inputs);
    llvm::SmallVector<Taint, 0> returned;
    if (state.registers.intersects(inputs) && depth == kDeepestCall) {
      function.abandon("undefined values in nested calls", call);
    } else if (state.registers.intersects(inputs)) {
      const UndefinedOutcome& outcome = enterCallee(state, callee, inputs);
      if (std::optional<UndefinedEffect> effect = outcome.effect) {
        effect->origin = inCaller(state, effect->origin);
        addEffect(*effect);
      }
      returned = outcome.returned;
    }
    for (Taint& taint : returned)
      taint.origin = inCaller(state, taint.origin);
    state.registers.subtract(policy.slots.of(use.written));
    if (use.mayWriteAny)
      unknownCall(state, call);
    for (const Taint& taint : returned)
      state.put(taint);
  }

  void unknownCall(Taints& state, const Instruction& call) {
    checkHandedOn(state, call);
    defineScalars(state);
    defineVectors(state);
  }

  /// In a callee, an unknown jump may be a return, so it counts as a return at which nothing is
  /// undefined. The jump's known targets are still followed.
  void unknownJump(const Taints&) { atReturns[block] = {}; }
  void returns(const Taints& state) { atReturns[block] = state; }

  /// When values that are undefined on only some paths are wanted, a forward `s_cbranch_execz` is
  /// not taken. It skips code only if no lane would run that code, so it leaves no lane with an
  /// undefined VGPR.
  [[nodiscard]] bool crossEdge(const Taints&, BlockId from, BlockId to) const {
    return policy.onEveryPath || to <= from + 1 ||
           function.lastOf(function.blocks[from]).opcode().condition != isa::Condition::Execz;
  }

  [[nodiscard]] UndefinedOutcome outcome() const {
    UndefinedOutcome result;
    result.effect = firstEffect();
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
  /// Records an effect for the current block. A block keeps its first effect. If that effect only
  /// steers a branch or EXEC, the block also keeps its first effect of another kind.
  void addEffect(const UndefinedEffect& effect) {
    auto& own = effects[block];
    if (own.empty() || (onlySteers(own.back().use) && !onlySteers(effect.use)))
      own.push_back(effect);
  }

  /// The first effect in the text that can make a difference. If that effect only steers a branch
  /// or EXEC, and the same value goes on to an address or a store, the later effect is returned,
  /// since it is graver.
  [[nodiscard]] std::optional<UndefinedEffect> firstEffect() const {
    std::optional<UndefinedEffect> first;
    std::set<BlockId> idle;
    for (const auto& [id, own] : effects) {
      for (const UndefinedEffect& effect : own) {
        if (first && !onlySteers(effect.use) && effect.origin.slot == first->origin.slot)
          return UndefinedEffect{first->origin, effect.instruction, effect.use};
        if (first || (onlySteers(effect.use) && isIdle(id, effect, idle)))
          continue;
        if (!onlySteers(effect.use))
          return effect;
        first = effect;
      }
    }
    return first;
  }

  /// Whether an effect in the block `id` steers only code whose results are never read. `idle`
  /// collects the blocks of such code, so that effects inside them are ignored too.
  bool isIdle(BlockId id, const UndefinedEffect& effect, std::set<BlockId>& idle) const {
    if (idle.contains(id))
      return true;
    if (effect.instruction != &function.lastOf(function.blocks[id]) || effect.use != Use::Branch)
      return false;
    const std::optional<BranchRegion> region = idleRegionOf(function, id);
    if (region)
      idle.insert(region->blocks.begin(), region->blocks.end());
    return region.has_value();
  }

  void execute(Taints& state, const Instruction& instruction) {
    Word undefinedReads = 0;
    for (const isa::Operand operand : instruction.reads())
      undefinedReads |=
          state.registers.within(policy.slots.of(operand.registers), operand.registers.count);
    if (undefinedReads == 0 && instruction.operation() != isa::Operation::WriteLane) {
      for (const isa::Operand operand : instruction.writes())
        state.registers.assign(policy.slots.of(operand.registers), operand.registers.count, false);
      return;
    }
    if (const std::optional<UndefinedEffect> effect =
            passTaintsOn(state, instruction, function, policy))
      addEffect(*effect);
    // Note the SGPRs that may be launch values prepared for a call. A compiler copies those values
    // into s0 to s15 with moves, and computes only the scratch resource in s[0:3].
    const isa::Registers result = instruction.result();
    if (result.file == isa::RegisterFile::Sgpr &&
        result.first < (instruction.operation() == isa::Operation::Move ? 16 : 4))
      computedSgprs |= RegisterSet::ones(result.count) << result.first;
  }

  static void applySideEffects(Taints& state, const Instruction& instruction) {
    if (!instruction.isUnderstood() || instruction.opcode().has(isa::Trait::WritesAnySgpr))
      defineScalars(state);
    if (!instruction.isUnderstood() || instruction.opcode().has(isa::Trait::WritesAnyVgpr))
      defineVectors(state);
    const ExecChange change = instruction.form->execChange;
    if (change == ExecChange::None)
      return;
    // The lanes that this instruction turns on, as in the `else` of an `if`, still hold the defined
    // values that were overwritten in the other lanes.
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
        addEffect({taint.origin, &call, Use::Argument});
  }

  const UndefinedOutcome& enterCallee(const Taints& state, const Function& callee,
                                      const RegisterSet& inputs) const {
    CalleeEntry entry{policy, inputs, {}, depth + 1};
    entry.policy.isInCallee = true;
    entry.undefined.intersect(state.registers);
    // A compiled function reads registers other than its arguments only to save them for its
    // caller, so only the arguments are followed into it.
    if (policy.byCompiler && convention::isKeptBy(callee)) {
      RegisterSet arguments;
      arguments.assign(0, convention::kArgumentSgprs, true);
      arguments.assign(isa::kFirstTtmpSlot, isa::kFirstSpecialSlot - isa::kFirstTtmpSlot, true);
      arguments.assign(isa::kFirstVectorSlot, convention::kArgumentVgprs, true);
      entry.undefined.intersect(arguments);
    }
    for (const Taint& listed : state.listed())
      if (const Taint taint = state.get(listed.slot);
          entry.undefined.contains(taint.slot) && taint.bits != ~0U)
        entry.partly.push_back({taint.slot, taint.bits, taint.soundBits});
    return callee.cached<CalleeOutcome>(entry);
  }

  /// Translates an origin at a callee's entry into an origin in this function, which may have
  /// computed the callee's input from other undefined registers.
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
  const UndefinedPolicy policy;
  const unsigned depth;
  BlockId block = 0;
  /// A mask of the low SGPRs that the current block has filled from undefined registers.
  Word computedSgprs = 0;
  // `effects` and `atReturns` hold the results of each block's latest visit. Once the solver has
  // finished, that visit was made with the block's final state.
  std::map<BlockId, llvm::SmallVector<UndefinedEffect, 1>> effects;
  std::map<BlockId, Taints> atReturns;
};

} // namespace

UndefinedOutcome followUndefined(const Function& function, std::span<const BlockId> entries,
                                 const Taints& atEntry, const UndefinedPolicy& policy,
                                 unsigned depth) {
  UndefinedDomain domain(function, policy, depth);
  Solver solver(function, domain);
  for (const BlockId id : entries)
    solver.enter(id, atEntry);
  for (const BlockId id : function.presumed)
    solver.enter(id, {});
  // With `onEveryPath`, further visits can only shrink what is undefined. So if a single sweep
  // finds nothing, as in most correct code, the fixpoint would find nothing either.
  solver.sweep();
  if (UndefinedOutcome outcome = domain.outcome();
      policy.onEveryPath && !outcome.effect && outcome.returned.empty())
    return outcome;
  solver.solve();
  return domain.outcome();
}

} // namespace gcnregs::analysis
