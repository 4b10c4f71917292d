#include "analysis/liveness/liveness.h"

#include "analysis/launch/launch_state.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include <deque>
#include <set>

namespace gcnregs::analysis {
namespace {

/// The latest few contexts in which a function has been analysed.
struct RecentLiveness : std::deque<std::shared_ptr<FunctionLiveness>> {
  static constexpr size_t kMost = 4;

  explicit RecentLiveness(const Function&) {}
};

std::pair<unsigned, unsigned> heightOf(const Live& live) {
  return {live.vgprs + live.agprs, live.sgprs};
}

/// Both directions of one function, solved.
class LiveSolution {
public:
  LiveSolution(const Function& function, const LiveContext& context, unsigned words)
      : function(function), words(words), heldDomain{function}, held(function, heldDomain),
        liveDomain(function, words, heldDomain.hasLanesOff, context.atReturn),
        live(function, liveDomain) {
    held.start(context.atEntry, {});
    held.solve();
    live.startEverywhere(liveDomain.nothingLive());
    live.solve();
  }

  [[nodiscard]] Live count(RegisterSpan set) const {
    const unsigned firstAgpr = heldDomain.slots.startOf(isa::RegisterFile::Agpr);
    return {set.count(Slots::kFirstVector, firstAgpr),
            set.count(firstAgpr, heldDomain.slots.size()), set.count(0, Slots::kFirstTtmp)};
  }

  LiveContext contextOfCall(BlockId id) {
    return {held.run(id), liveDomain.layersOf(*live.stateOf(id))};
  }

  void forEach(llvm::function_ref<void(const LiveAround&)> visit) {
    RegisterSet beforeWords;
    RegisterSet afterWords;
    const RegisterSpan before{std::span(beforeWords.words).first(words)};
    RegisterSpan after{std::span(afterWords.words).first(words)};
    for (BlockId id = function.blocks.size(); id-- > 0;) {
      const Block& block = function.blocks[id];
      RegisterSet written = held.stateOf(id)->written;
      findFirstWrites(block, written);
      LiveDomain::State state = *live.stateOf(id);
      live.crossExit(block, state);
      liveDomain.flatten(state, written, before);
      Live counts = count(before);
      for (const Instruction& instruction : llvm::reverse(function.instructionsOf(block))) {
        std::ranges::copy(before.words, after.words.begin());
        bool addsDeadValue = false;
        for (const isa::Operand operand : instruction.writes()) {
          const unsigned slot = heldDomain.slots.of(operand.registers);
          addsDeadValue |= slot - Slots::kFirstTtmp >= Slots::kFirstVector - Slots::kFirstTtmp &&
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
        for (unsigned slot = heldDomain.slots.of(operand.registers),
                      end = slot + operand.registers.count;
             slot < end; ++slot)
          if (!written.contains(slot)) {
            written.assign(slot, 1, true);
            firstWrites.emplace_back(&instruction, slot);
          }
  }

  const Function& function;
  const unsigned words;
  HeldDomain heldDomain;
  Solver<HeldDomain> held;
  LiveDomain liveDomain;
  Solver<LiveDomain> live;
  std::vector<std::pair<const Instruction*, unsigned>> firstWrites;
};

Held heldAtLaunch(const Kernel& kernel, const Slots& slots) {
  if (!kernel.hasLaunchState())
    return {allRegisters()};
  Held held;
  for (const LaunchValue& value : launchValues(kernel, *kernel.descriptor))
    for (unsigned index = 0; index < value.registers.count; ++index)
      held.written.assign(slots.of(value.registers) + index, 1, true);
  return held;
}

std::shared_ptr<FunctionLiveness> livenessIn(const Function& function, const LiveContext& context,
                                             unsigned words) {
  auto& recent = function.cached<RecentLiveness>();
  for (const std::shared_ptr<FunctionLiveness>& known : recent)
    if (known->context == context)
      return known;
  if (recent.size() == RecentLiveness::kMost)
    recent.pop_front();
  return recent.emplace_back(std::make_shared<FunctionLiveness>(function, context, words));
}

} // namespace

bool Peak::isBelow(const Live& others, Offset offset) const {
  return instruction == nullptr ||
         std::pair(heightOf(counts), offset) < std::pair(heightOf(others), instruction->offset);
}

bool LiveContext::join(const LiveContext& other) {
  bool changed = atEntry.join(other.atEntry);
  for (auto [own, added] : llvm::zip(atReturn, other.atReturn))
    changed |= own.unite(added);
  return changed;
}

FunctionLiveness::FunctionLiveness(const Function& function, const LiveContext& context,
                                   unsigned words)
    : function(function), context(context), words(words) {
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

std::vector<std::shared_ptr<FunctionLiveness>> livenessOf(const Kernel& kernel,
                                                          const Analysis& analysis) {
  assert(analysis.isDecoded);
  const Slots slots(kernel.processor());
  const isa::Footprint& used = analysis.used;
  const unsigned usedSlots = used.agprs != 0 ? slots.startOf(isa::RegisterFile::Agpr) + used.agprs
                                             : Slots::kFirstVector + used.vgprs;
  llvm::DenseMap<const Function*, size_t> indices;
  for (const auto [index, function] : llvm::enumerate(analysis.functions))
    indices[function] = index;

  std::vector<LiveContext> contexts(analysis.functions.size());
  std::vector<std::shared_ptr<FunctionLiveness>> results(contexts.size());
  contexts.front().atEntry = heldAtLaunch(kernel, slots);
  // Callers come first, so only recursion brings a function up again.
  for (std::set<size_t> pending{0}; !pending.empty();) {
    const size_t index = pending.extract(pending.begin()).value();
    // A callee is shared with kernels that use more registers, and keeps their values alive.
    const unsigned words = (index == 0 ? usedSlots + 63 : slots.size()) / 64;
    results[index] = livenessIn(*analysis.functions[index], contexts[index], words);
    for (const auto& [callee, context] : results[index]->callees)
      if (const size_t next = indices.at(callee); contexts[next].join(context) || !results[next])
        pending.insert(next);
  }
  return results;
}

Live peakLiveness(const Kernel& kernel, const Analysis& analysis) {
  Live most;
  for (const std::shared_ptr<FunctionLiveness>& liveness : livenessOf(kernel, analysis))
    most.raiseTo(liveness->most);
  return most;
}

} // namespace gcnregs::analysis
