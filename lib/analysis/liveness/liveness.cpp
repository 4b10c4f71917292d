// Computes the live registers of a kernel and its callees. Each function is solved twice: forward
// for the registers that may have been written, and backward for the registers that will be read.
// Functions are taken callers first, so that each call can pass its context on to the callee. Only
// the peak and the callees' contexts are kept, cached for each function and context.

#include "analysis/liveness/liveness.h"

#include "analysis/dataflow/exec_state.h"
#include "analysis/launch/launch_state.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include <set>

namespace gcnregs::analysis {
namespace {

/// For each instruction, whether a lane that holds values may be off there.
llvm::BitVector lanesOffIn(const Function& function, const LiveContext& context) {
  const auto& exec = function.summarized<ExecStates>();
  llvm::BitVector hasLanesOff(function.instructions.size());
  for (unsigned index = 0; index < hasLanesOff.size(); ++index)
    hasLanesOff[index] = exec.mayHaveLanesOff(index, context.hasLanesOff);
  return hasLanesOff;
}

std::pair<unsigned, unsigned> heightOf(const Live& live) {
  return {live.vgprs + live.agprs, live.sgprs};
}

/// The solutions of both data-flow problems for one function: forward for the written registers,
/// and backward for the live ones.
class LiveSolution {
public:
  LiveSolution(const Function& function, const LiveContext& context, unsigned words)
      : function(function), words(words), hasLanesOff(lanesOffIn(function, context)),
        defined(function, definedDomain),
        liveDomain(function, words, hasLanesOff, context.atReturn), live(function, liveDomain) {
    defined.start(context.definedAtEntry, {});
    defined.solve();
    live.startEverywhere(liveDomain.nothingLive());
    live.solve();
  }

  [[nodiscard]] Live count(RegisterSpan set) const {
    const unsigned firstAgpr = Slots(*function.hardware).firstAgprSlot();
    return {set.count(isa::kFirstVectorSlot, firstAgpr), set.count(firstAgpr, isa::kSlotCount),
            set.count(0, isa::kFirstTtmpSlot)};
  }

  LiveContext contextOfCall(BlockId id) {
    return {defined.run(id), hasLanesOff[function.blocks[id].end - 1],
            liveDomain.layersOf(*live.stateOf(id))};
  }

  void forEach(llvm::function_ref<void(const LiveAround&)> visit) {
    RegisterSet beforeWords;
    RegisterSet afterWords;
    const RegisterSpan before{std::span(beforeWords.words).first(words)};
    RegisterSpan after{std::span(afterWords.words).first(words)};
    for (BlockId id = function.blocks.size(); id-- > 0;) {
      const Block& block = function.blocks[id];
      RegisterSet written = *defined.stateOf(id);
      findFirstWrites(block, written);
      LiveDomain::State state = *live.stateOf(id);
      live.crossExit(block, state);
      liveDomain.flatten(state, written, before);
      Live counts = count(before);
      for (const Instruction& instruction : llvm::reverse(function.instructionsOf(block))) {
        std::ranges::copy(before.words, after.words.begin());
        bool addsDeadValue = false;
        for (const isa::Operand operand : instruction.writes()) {
          const unsigned slot = slotOf(operand.registers);
          addsDeadValue |=
              slot - isa::kFirstTtmpSlot >= isa::kFirstVectorSlot - isa::kFirstTtmpSlot &&
              after.within(slot, operand.registers.count) !=
                  RegisterSet::ones(operand.registers.count);
          after.assign(slot, operand.registers.count, true);
        }
        Live most = addsDeadValue ? count(after) : counts;
        liveDomain.transfer(state, instruction);
        for (; !firstWrites.empty() && firstWrites.back().first == &instruction;
             firstWrites.pop_back())
          written.assign(firstWrites.back().second, 1, false);
        liveDomain.flatten(state, written, before);
        counts = count(before);
        most.raiseTo(counts);
        visit({instruction, before, after, most});
      }
    }
  }

private:
  void findFirstWrites(const Block& block, RegisterSet& written) {
    for (const Instruction& instruction : function.instructionsOf(block))
      for (const isa::Operand operand : instruction.writes())
        for (unsigned slot = slotOf(operand.registers), end = slot + operand.registers.count;
             slot < end; ++slot)
          if (!written.contains(slot)) {
            written.assign(slot, 1, true);
            firstWrites.emplace_back(&instruction, slot);
          }
  }

  const Function& function;
  const unsigned words;
  const llvm::BitVector hasLanesOff;
  DefinedDomain definedDomain;
  Solver<DefinedDomain> defined;
  LiveDomain liveDomain;
  Solver<LiveDomain> live;
  std::vector<std::pair<const Instruction*, unsigned>> firstWrites;
};

RegisterSet definedAtLaunch(const Kernel& kernel) {
  if (!kernel.hasLaunchState())
    return allRegisters();
  RegisterSet defined;
  for (const LaunchValue& value : launchValues(kernel, *kernel.descriptor))
    for (unsigned index = 0; index < value.registers.count; ++index)
      defined.insert(value.registers.at(index));
  return defined;
}

} // namespace

bool Peak::isBelow(const Live& others, Offset offset) const {
  return instruction == nullptr ||
         std::pair(heightOf(counts), offset) < std::pair(heightOf(others), instruction->offset);
}

bool LiveContext::join(const LiveContext& other) {
  bool changed = definedAtEntry.unite(other.definedAtEntry);
  changed |= other.hasLanesOff && !std::exchange(hasLanesOff, true);
  for (auto [own, added] : llvm::zip(atReturn, other.atReturn))
    changed |= own.unite(added);
  return changed;
}

FunctionLiveness::FunctionLiveness(const Function& function,
                                   const std::pair<LiveContext, unsigned>& key)
    : function(function), context(key.first), words(key.second) {
  LiveSolution solution(function, context, words);
  for (const BlockId id : function.calls)
    for (const Function* callee : function.blocks[id].callees)
      callees[callee].join(solution.contextOfCall(id));
  solution.forEach([&](const LiveAround& live) {
    most.raiseTo(live.counts);
    if (!peak.isBelow(live.counts, live.instruction.offset))
      return;
    const bool isAfter =
        heightOf(solution.count(live.after)) >= heightOf(solution.count(live.before));
    peak = {&function, &live.instruction, live.counts, {}, isAfter};
    peak.registers.unite(isAfter ? live.after : live.before);
  });
}

void FunctionLiveness::forEach(llvm::function_ref<void(const LiveAround&)> visit) const {
  LiveSolution(function, context, words).forEach(visit);
}

std::vector<FunctionLiveness*> livenessOf(const Kernel& kernel, const Analysis& analysis) {
  assert(analysis.isDecoded);
  const Slots slots(kernel.processor());
  const isa::Footprint& used = analysis.used;
  const unsigned usedSlots =
      used.agprs != 0 ? slots.firstAgprSlot() + used.agprs : isa::kFirstVectorSlot + used.vgprs;
  llvm::DenseMap<const Function*, size_t> indices;
  for (const auto [index, function] : llvm::enumerate(analysis.functions))
    indices[function] = index;

  std::vector<LiveContext> contexts(analysis.functions.size());
  std::vector<FunctionLiveness*> results(contexts.size());
  contexts.front().definedAtEntry = definedAtLaunch(kernel);
  // Callers come before their callees in `analysis.functions`, so a function is solved a second
  // time only in recursion.
  for (std::set<size_t> pending{0}; !pending.empty();) {
    const size_t index = pending.extract(pending.begin()).value();
    // A callee gets register sets of full size. It may be shared with kernels that use more
    // registers than this one, and the values in those registers stay live across the call.
    const unsigned words = (index == 0 ? usedSlots + 63 : slots.size()) / 64;
    results[index] =
        &analysis.functions[index]->cached<FunctionLiveness>(std::pair(contexts[index], words));
    for (const auto& [callee, context] : results[index]->callees)
      if (const size_t next = indices.at(callee);
          contexts[next].join(context) || results[next] == nullptr)
        pending.insert(next);
  }
  return results;
}

Live peakLiveness(const Kernel& kernel, const Analysis& analysis) {
  Live most;
  for (const FunctionLiveness* liveness : livenessOf(kernel, analysis))
    most.raiseTo(liveness->most);
  return most;
}

} // namespace gcnregs::analysis
