// Backward data flow, in layers, because a VGPR write changes only the lanes that are on.
//
// - `kPlain` is liveness as for any processor: each write ends a value.
// - `kActive` is what the lanes that are on will read. A partial write does not end that.
// - The other layers are what lanes that are off will read, once EXEC is restored. There is one for
//   each register that EXEC is restored from. Where that register saved EXEC, its lanes were last
//   on, so its layer joins `kActive`. Masks of unknown origin share `kUnknown`, which only a write
//   with all lanes on ends.
//
// Outside `kPlain`, a register is live only after something may have written it. Otherwise every
// temporary inside an `if` would be live from the launch.

#include "analysis/liveness.h"

#include "analysis/launch_state.h"
#include "analysis/worklist.h"

namespace gcnregs::analysis {
namespace {

using isa::Access;
using isa::ExecChange;
using isa::Operand;
using isa::RegisterFile;
using Word = RegisterSet::Word;

constexpr size_t kPlain = 0;
constexpr size_t kActive = 1;
constexpr size_t kUnknown = 2;
constexpr size_t kMostMasks = 12;

class Solver {
public:
  Solver(const Kernel& kernel, const Analysis& analysis)
      : graph(analysis.graph), slots(analysis.used), masks(findMasks()),
        layers(kUnknown + 1 + masks.size()), successors(graph.edgesThroughCalls()),
        state(layers * slots.words()), liveIn(graph.blocks.size(), state.size()),
        readByCallee(0, 0), written(graph.blocks.size(), slots.words()) {
    followForwards(kernel);
    if (std::ranges::count(graph.blocks, Exit::Call, &Block::exit) != 0) {
      isSummarizing = true;
      followBackwards();
      readByCallee = std::exchange(liveIn, SetTable(graph.blocks.size(), state.size()));
      isSummarizing = false;
    }
    followBackwards();
  }

  void visitAll(llvm::function_ref<void(const LiveAtStep&)> visit) {
    std::vector<Word> before(slots.words());
    std::vector<Word> after(slots.words());
    std::vector<Word> holdsValue(slots.words());
    std::vector<std::pair<size_t, unsigned>> firstWrites;
    for (BlockId id = graph.blocks.size(); id-- > 0;) {
      const Block& block = graph.blocks[id];
      std::ranges::copy(written[id].words, holdsValue.begin());
      findFirstWrites(block, RegisterSet(holdsValue), firstWrites);
      startAtEndOf(id);
      flatten(holdsValue, before);
      for (size_t index = block.endStep; index-- > block.firstStep;) {
        after = before;
        markWrites(*graph.steps[index].instruction, RegisterSet(after));
        undo(index);
        for (; !firstWrites.empty() && firstWrites.back().first == index; firstWrites.pop_back())
          RegisterSet(holdsValue).assign(firstWrites.back().second, 1, false);
        flatten(holdsValue, before);
        visit({index, RegisterSet(before), RegisterSet(after),
               count(RegisterSet(before), RegisterSet(after))});
      }
    }
  }

private:
  [[nodiscard]] std::vector<unsigned> findMasks() const {
    std::vector<unsigned> found;
    for (const Step& step : graph.steps)
      if (step.instruction->execChange == ExecChange::Restores && found.size() < kMostMasks)
        if (const unsigned slot = slots.of(step.instruction->sources[0].registers);
            !llvm::is_contained(found, slot))
          found.push_back(slot);
    return found;
  }

  RegisterSet layer(size_t index) {
    return RegisterSet(std::span(state).subspan(index * slots.words(), slots.words()));
  }

  [[nodiscard]] size_t layerOfMask(isa::Registers mask) const {
    const auto found = std::ranges::find(masks, slots.of(mask));
    return found == masks.end() || mask.count == 0 ? kUnknown
                                                   : kUnknown + 1 + (found - masks.begin());
  }

  void markWrites(const isa::Instruction& instruction, RegisterSet set) const {
    for (const Operand& operand : instruction.operands)
      if (operand.writes())
        set.assign(slots.of(operand.registers), operand.registers.count, true);
  }

  void findFirstWrites(const Block& block, RegisterSet holdsValue,
                       std::vector<std::pair<size_t, unsigned>>& firstWrites) const {
    for (size_t index = block.firstStep; index < block.endStep; ++index)
      for (const Operand& operand : graph.steps[index].instruction->operands)
        for (unsigned slot = slots.of(operand.registers), end = slot + operand.registers.count;
             operand.writes() && slot < end; ++slot)
          if (!holdsValue.contains(slot)) {
            holdsValue.assign(slot, 1, true);
            firstWrites.emplace_back(index, slot);
          }
  }

  /// Finds what may have been written, and where lanes may be off.
  void followForwards(const Kernel& kernel) {
    for (const BlockId entry : graph.entries) {
      if (!kernel.hasLaunchState()) {
        written[entry].fill(0, slots.size(), true);
        continue;
      }
      for (const LaunchValue& value : launchValues(kernel, *kernel.descriptor))
        for (unsigned index = 0; index < value.registers.count; ++index)
          written[entry].assign(slots.of(value.registers) + index, 1, true);
    }
    llvm::BitVector startsNarrow(graph.blocks.size());
    isNarrow.resize(graph.steps.size());
    std::vector<Word> current(slots.words());
    Worklist pending(graph.blocks.size(), Worklist::Direction::Forward);
    pending.addAll();
    while (const std::optional<BlockId> id = pending.take()) {
      std::ranges::copy(written[*id].words, current.begin());
      bool narrow = startsNarrow[*id];
      for (size_t index = graph.blocks[*id].firstStep; index < graph.blocks[*id].endStep; ++index) {
        const isa::Instruction& instruction = *graph.steps[index].instruction;
        isNarrow[index] = narrow;
        markWrites(instruction, RegisterSet(current));
        if (instruction.execChange != ExecChange::None)
          narrow = instruction.execChange != ExecChange::Fills;
      }
      for (const BlockId next : successors[*id]) {
        if (written[next].unite(current) || (narrow && !startsNarrow[next]))
          pending.add(next);
        startsNarrow[next] = startsNarrow[next] || narrow;
      }
    }
  }

  void followBackwards() {
    FlowGraph::Edges dependents = FlowGraph::reversed(successors);
    for (BlockId id = 0; id < graph.blocks.size(); ++id)
      if (graph.blocks[id].exit == Exit::Call)
        for (const BlockId site : graph.blocks[id].successors)
          dependents[site].push_back(id);

    Worklist pending(graph.blocks.size(), Worklist::Direction::Backward);
    pending.addAll();
    while (const std::optional<BlockId> id = pending.take()) {
      startAtEndOf(*id);
      for (size_t index = graph.blocks[*id].endStep; index-- > graph.blocks[*id].firstStep;)
        undo(index);
      if (liveIn[*id].unite(state))
        for (const BlockId before : dependents[*id])
          pending.add(before);
    }
  }

  // A function is analysed once for all its callers. So that one caller does not inherit another's
  // values, a call keeps only what the callee reads or what is read after this very call.
  void startAtEndOf(BlockId id) {
    const Block& block = graph.blocks[id];
    const RegisterSet all(state);
    std::ranges::fill(state, 0);
    if (block.exit != Exit::Call) {
      for (const BlockId next : isSummarizing ? block.successors : successors[id])
        all.unite(liveIn[next].words);
      return;
    }
    for (const BlockId site : block.successors)
      all.unite(liveIn[site].words);
    if (isSummarizing) {
      all.unite(liveIn[block.callee].words);
    } else {
      all.unite(readByCallee[block.callee].words);
      all.intersect(liveIn[block.callee].words);
    }
  }

  /// Steps back over an instruction.
  void undo(size_t index) {
    const isa::Instruction& instruction = *graph.steps[index].instruction;
    for (const Operand& operand : instruction.operands) {
      if (!operand.writes())
        continue;
      const unsigned slot = slots.of(operand.registers);
      size_t ended = slot >= Slots::kFirstVector && isNarrow[index] ? kActive + 1 : layers;
      if (operand.access == Access::Merge)
        ended = kPlain + 1;
      for (size_t level = 0; level < ended; ++level)
        layer(level).assign(slot, operand.registers.count, false);
    }
    if (instruction.result.count != 0 && slots.of(instruction.result) < Slots::kFirstVector)
      leaveMask(instruction);
    if (instruction.execChange != ExecChange::None && instruction.execChange != ExecChange::Narrows)
      moveVectors(kActive,
                  instruction.execChange == ExecChange::Restores
                      ? layerOfMask(instruction.sources[0].registers)
                      : kUnknown,
                  false);
    for (const Operand& operand : instruction.operands)
      if (operand.access == Access::Read)
        for (const size_t level : {kPlain, kActive})
          layer(level).assign(slots.of(operand.registers), operand.registers.count, true);
  }

  /// Steps back over the instruction that makes a mask, rather than updating it.
  void leaveMask(const isa::Instruction& instruction) {
    const size_t level = layerOfMask(instruction.result);
    const bool updates = instruction.sources[0].registers == instruction.result ||
                         instruction.sources[1].registers == instruction.result;
    if (level != kUnknown && !updates)
      moveVectors(level, instruction.savesExec ? kActive : kUnknown, true);
  }

  void moveVectors(size_t from, size_t to, bool clears) {
    const std::span<Word> source = layer(from).words.subspan(Slots::kFirstVector / 64);
    RegisterSet(layer(to).words.subspan(Slots::kFirstVector / 64)).unite(source);
    if (clears)
      std::ranges::fill(source, 0);
  }

  void flatten(const std::vector<Word>& holdsValue, std::vector<Word>& live) const {
    for (size_t word = 0; word < live.size(); ++word) {
      Word kept = 0;
      for (size_t level = kActive; level < layers; ++level)
        kept |= state[(level * live.size()) + word];
      live[word] = state[word] | (kept & holdsValue[word]);
    }
  }

  [[nodiscard]] Live count(RegisterSet before, RegisterSet after) const {
    auto larger = [&](unsigned first, unsigned end) {
      return std::max(before.count(first, end), after.count(first, end));
    };
    const unsigned firstAgpr = slots.startOf(RegisterFile::Agpr);
    return {larger(Slots::kFirstVector, firstAgpr), larger(firstAgpr, slots.size()),
            larger(0, slots.startOf(RegisterFile::Ttmp))};
  }

  const FlowGraph& graph;
  const Slots slots;
  const std::vector<unsigned> masks;
  const size_t layers;
  const FlowGraph::Edges successors;
  std::vector<Word> state; ///< All layers, one after the other.
  SetTable liveIn;
  SetTable readByCallee; ///< As `liveIn`, if nothing were read after a return.
  SetTable written;
  llvm::BitVector isNarrow; ///< By step.
  bool isSummarizing = false;
};

} // namespace

void forEachLiveSet(const Kernel& kernel, const Analysis& analysis,
                    llvm::function_ref<void(const LiveAtStep&)> visit) {
  Solver(kernel, analysis).visitAll(visit);
}

Live peakLiveness(const Kernel& kernel, const Analysis& analysis) {
  Live peak;
  forEachLiveSet(kernel, analysis, [&](const LiveAtStep& live) { peak.raiseTo(live.counts); });
  return peak;
}

} // namespace gcnregs::analysis
