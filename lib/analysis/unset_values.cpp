// Follows one bit per register forwards from the launch: "nothing set this". A result inherits the
// bit from what it depends on, and only an effect is reported, because compilers compute freely
// with values that they never use. Memory and callees are not followed.

#include "analysis/unset_values.h"

#include "analysis/disabled_ids.h"
#include "analysis/launch_state.h"
#include "analysis/register_set.h"
#include "analysis/worklist.h"

#include <llvm/ADT/DenseSet.h>

namespace gcnregs::analysis {
namespace {

using isa::Access;
using isa::Operand;
using isa::RegisterFile;
using isa::Special;
using isa::Use;
using Word = RegisterSet::Word;

/// Each costs a pass over the kernel.
constexpr size_t kMostReads = 8;

struct Effect {
  const Step* step = nullptr;
  unsigned slot = 0;
  Use use = Use::Value;
};

/// Where the unset contents of a register came from, within one block.
struct Origin {
  unsigned slot = 0; ///< At the start of the block.
  const Step* firstRead = nullptr;
};

/// The SGPRs in which a compiler hands launch values on to a function (AMDGPUUsage, "Non-Kernel
/// Functions"). It adds the wave's offset to s[0:3] even where there is no scratch.
Word handedOnSgprs(const Kernel& kernel) {
  if (!kernel.byCompiler)
    return 0;
  return kernel.descriptor->inputs.privateSegment ? 0x7fff : 0x7ff0;
}

class Finder {
public:
  Finder(const Kernel& kernel, const Analysis& analysis)
      : graph(analysis.graph), slots(analysis.used), atLaunch(slots.words(), ~Word{0}),
        current(slots.words()), atStart(graph.blocks.size(), slots.words()),
        hasScratch(kernel.descriptor->inputs.privateSegment), handedOn(handedOnSgprs(kernel)) {
    const RegisterSet unset(atLaunch);
    unset.assign(slots.startOf(RegisterFile::Ttmp), 16, false);
    unset.assign(slots.of(isa::registersOf(Special::ExecLo)), 6, false); // To XNACK_MASK.
    for (const LaunchValue& value : launchValues(kernel, *kernel.descriptor))
      for (unsigned index = 0; index < value.registers.count; ++index)
        unset.assign(slots.of(value.registers) + index, 1, false);
  }

  /// After each find, its registers count as set, so that the next find has another cause.
  void find(std::span<const BlockId> from, bool onEveryPath, std::vector<UnsetRead>& reads) {
    entries = from;
    everyPath = onEveryPath;
    while (reads.size() < kMostReads) {
      const std::optional<BlockId> block = solve();
      const std::optional<UnsetRead> read = block ? traceBack(*block) : std::nullopt;
      if (!read)
        return;
      reads.push_back(*read);
      RegisterSet(atLaunch).assign(slots.of(read->registers), read->registers.count, false);
    }
  }

private:
  /// Returns the first block in which an unset value has an effect.
  std::optional<BlockId> solve() {
    llvm::BitVector hasEffect(graph.blocks.size());
    reached = llvm::BitVector(graph.blocks.size());
    Worklist pending(graph.blocks.size(), Worklist::Direction::Forward);
    auto flowInto = [&](BlockId id, std::span<const Word> unset) {
      if (!reached[id])
        std::ranges::copy(unset, atStart[id].words.begin());
      else if (!(everyPath ? atStart[id].intersect(unset) : atStart[id].unite(unset)))
        return;
      reached.set(id);
      pending.add(id);
    };
    const std::vector<Word> none(slots.words());
    for (const BlockId entry : entries)
      flowInto(entry, atLaunch);
    for (const BlockId id : graph.presumed)
      flowInto(id, none);

    // An unknown jump may land anywhere, with anything set.
    if (std::ranges::count(graph.blocks, Exit::UnknownJump, &Block::exit) != 0)
      for (BlockId id = 0; id < graph.blocks.size(); ++id)
        if (!llvm::is_contained(graph.entries, id))
          flowInto(id, none);

    while (const std::optional<BlockId> id = pending.take()) {
      hasEffect[*id] = run<false>(*id, nullptr).has_value();
      for (const BlockId next : graph.blocks[*id].successors)
        flowInto(next, isIgnoredEdge(*id, next) ? none : current);
    }
    return hasEffect.any() ? std::optional<BlockId>(hasEffect.find_first()) : std::nullopt;
  }

  /// A branch around code that no lane would run leaves no lane with an unset VGPR.
  [[nodiscard]] bool isIgnoredEdge(BlockId from, BlockId to) const {
    return !everyPath && to > from + 1 &&
           graph.lastStepOf(graph.blocks[from]).instruction->branchesIfNoLanes;
  }

  /// Runs a block up to `stop`, or to its end. Returns its first effect.
  template <bool kIsTracing>
  std::optional<Effect> run(BlockId id, const Step* stop) {
    std::ranges::copy(atStart[id].words, current.begin());
    if constexpr (kIsTracing) {
      origins.resize(slots.size());
      for (unsigned slot = 0; slot < origins.size(); ++slot)
        origins[slot] = {slot};
    }
    computed = 0;
    std::optional<Effect> effect;
    for (const Step& step : graph.stepsOf(graph.blocks[id])) {
      if (&step == stop)
        break;
      execute<kIsTracing>(step, effect);
    }
    return effect;
  }

  template <bool kIsTracing>
  void execute(const Step& step, std::optional<Effect>& effect) {
    const isa::Instruction& instruction = *step.instruction;
    const RegisterSet unset(current);
    const bool readsUnset = std::ranges::any_of(instruction.operands, [&](const Operand& operand) {
      return operand.access == Access::Read &&
             unset.within(slots.of(operand.registers), operand.registers.count) != 0;
    });
    if (readsUnset) {
      passOn<kIsTracing>(step, effect);
    } else {
      for (const Operand& operand : instruction.operands)
        if (operand.writes())
          unset.assign(slots.of(operand.registers), operand.registers.count, false);
    }

    if (const Word passed = unset.words[0] & computed & handedOn;
        passed != 0 && !effect && instruction.flow == isa::Flow::IndirectCall)
      effect = {&step, static_cast<unsigned>(std::countr_zero(passed)), Use::Argument};
    const bool isOpaque = !instruction.understood || instruction.flow == isa::Flow::Call ||
                          instruction.flow == isa::Flow::IndirectCall;
    if (isOpaque || instruction.writesAnySgpr)
      unset.fill(0, Slots::kFirstVector, false);
    if (isOpaque || instruction.writesAnyVgpr)
      unset.fill(Slots::kFirstVector, slots.size(), false);
  }

  /// For each bit of `Operand::flows`, a register that makes such results unset.
  using Causes = std::array<std::optional<unsigned>, 3>;

  Causes causesOf(const Step& step, std::optional<Effect>& effect) {
    const isa::Instruction& instruction = *step.instruction;
    Causes causes;
    unsigned sound = 0;
    for (const Operand& operand : instruction.operands) {
      if (operand.access != Access::Read)
        continue;
      const unsigned first = slots.of(operand.registers);
      const Word bits = RegisterSet(current).within(first, operand.registers.count);
      if (instruction.blends && bits != RegisterSet::ones(operand.registers.count))
        sound |= operand.flows & Operand::kBoth;
      if (bits == 0)
        continue;
      const unsigned slot = first + std::countr_zero(bits);
      if (!effect && hasEffect(instruction, operand))
        effect = {&step, slot, operand.use};
      for (unsigned bit = 0; bit < causes.size(); ++bit)
        if ((operand.flows >> bit & 1) != 0 && !causes.at(bit))
          causes.at(bit) = slot;
    }
    for (unsigned bit = 0; bit < 2; ++bit)
      if ((sound >> bit & 1) != 0 || !causes.at(bit))
        causes.at(bit) = causes[2];
    return causes;
  }

  /// Compilers spill registers whatever they hold.
  [[nodiscard]] bool hasEffect(const isa::Instruction& instruction, const Operand& operand) const {
    const bool isSpill = instruction.memory == isa::Memory::Scratch ||
                         (instruction.memory == isa::Memory::Buffer && hasScratch);
    return operand.use != Use::Value && (operand.use != Use::StoredData || !isSpill);
  }

  /// `cause` is the register that makes the result unset, if one does.
  void write(const Step& step, isa::Registers result, std::optional<unsigned> cause,
             std::optional<Effect>& effect) {
    const bool isExec = result.contains(Special::ExecLo) || result.contains(Special::ExecHi);
    // Compilers set FLAT_SCRATCH up from junk too, if there is no scratch.
    const bool isBase = hasScratch && result.contains(Special::FlatScratchLo);
    if ((isExec || isBase) && cause && !effect)
      effect = {&step, *cause, isExec ? Use::Value : Use::Address};
    RegisterSet(current).assign(slots.of(result), result.count, cause && !isExec);
    const bool isCopy = step.instruction->operation == isa::Operation::Move;
    if (result.file == RegisterFile::Sgpr && result.first < (isCopy ? 16 : 4))
      computed |= RegisterSet::ones(result.count) << result.first;
  }

  template <bool kIsTracing>
  void passOn(const Step& step, std::optional<Effect>& effect) {
    const Causes causes = causesOf(step, effect);
    std::array<Origin, 2> inherited;
    for (unsigned bit = 0; kIsTracing && bit < 2; ++bit) {
      inherited.at(bit) = origins[causes.at(bit).value_or(0)];
      if (inherited.at(bit).firstRead == nullptr)
        inherited.at(bit).firstRead = &step;
    }

    for (const Operand& operand : step.instruction->operands) {
      const unsigned bit =
          (operand.flows & Operand::kLow) != 0 && (causes[0] || operand.flows == Operand::kLow) ? 0
                                                                                                : 1;
      const std::optional<unsigned> cause = causes.at(bit);
      const bool keepsOld = operand.access == Access::Merge && !step.instruction->replacesValue;
      if (!operand.writes() || (cause && keepsOld))
        continue;
      write(step, operand.registers, cause, effect);
      if constexpr (kIsTracing)
        std::fill_n(origins.begin() + slots.of(operand.registers), operand.registers.count,
                    inherited.at(bit));
    }
  }

  /// Searches backwards from the block's first effect to a register that is unset at launch.
  std::optional<UnsetRead> traceBack(BlockId start) {
    if (predecessors.empty()) {
      for (const Block& block : graph.blocks)
        predecessors.push_back(block.successors);
      predecessors = FlowGraph::reversed(predecessors);
    }
    const Effect effect = *run<false>(start, nullptr);
    std::vector<std::pair<BlockId, Origin>> found;
    llvm::DenseSet<std::pair<BlockId, unsigned>> seen;
    auto follow = [&](BlockId id, const Step* stop, Origin later) {
      run<true>(id, stop);
      Origin origin = origins[later.slot];
      if (origin.firstRead == nullptr)
        origin.firstRead = later.firstRead;
      if (RegisterSet(current).contains(later.slot) && seen.insert({id, origin.slot}).second)
        found.emplace_back(id, origin);
    };
    follow(start, effect.step, {effect.slot, effect.step});
    for (size_t next = 0; next < found.size(); ++next) { // NOLINT(modernize-loop-convert): it grows
      const auto [id, origin] = found[next];
      if (llvm::is_contained(entries, id) && RegisterSet(atLaunch).contains(origin.slot))
        return UnsetRead{unsetPartOfOperand(origin),
                         *origin.firstRead,
                         *effect.step,
                         effect.use,
                         everyPath,
                         entries.size() < graph.entries.size()};
      for (const BlockId before : predecessors[id])
        if (reached[before] && !isIgnoredEdge(before, id))
          follow(before, nullptr, origin);
    }
    return std::nullopt;
  }

  /// The registers of a tuple that are unset together have one cause.
  isa::Registers unsetPartOfOperand(const Origin& origin) {
    const auto reader = std::ranges::upper_bound(
        graph.blocks, origin.firstRead - graph.steps.data(), {},
        [](const Block& block) { return std::ptrdiff_t{block.firstStep}; });
    run<true>(static_cast<BlockId>(reader - graph.blocks.begin() - 1), origin.firstRead);
    isa::Registers registers = slots.registerAt(origin.slot);
    auto continues = [&](unsigned slot) {
      return std::ranges::any_of(origin.firstRead->instruction->operands,
                                 [&](const Operand& operand) {
                                   return operand.access == Access::Read &&
                                          slot - slots.of(operand.registers) <
                                              operand.registers.count;
                                 }) &&
             RegisterSet(current).contains(slot) && origins[slot].firstRead == nullptr;
    };
    while (continues(origin.slot + registers.count))
      ++registers.count;
    return registers;
  }

  const FlowGraph& graph;
  const Slots slots;
  std::vector<Word> atLaunch;
  std::vector<Word> current;
  SetTable atStart;
  const bool hasScratch;
  const Word handedOn;
  Word computed = 0; ///< Those of them that this block has filled from unset registers.
  std::span<const BlockId> entries;
  bool everyPath = true;
  llvm::BitVector reached;
  std::vector<Origin> origins;
  FlowGraph::Edges predecessors;
};

} // namespace

std::vector<UnsetRead> findUnsetReads(const Kernel& kernel, const Analysis& analysis,
                                      bool includeSomePaths) {
  std::vector<UnsetRead> reads;
  if (kernel.processor().workgroupIdInTtmp)
    if (const auto read = findDisabledId(kernel, analysis.graph))
      reads.push_back(*read);
  Finder finder(kernel, analysis);
  const std::span<const BlockId> entries = analysis.graph.entries;
  finder.find(entries, true, reads);
  if (entries.size() > 1) // The firmware picks one, so all of its waves start there.
    finder.find(entries.last(1), true, reads);
  if (includeSomePaths)
    finder.find(entries, false, reads);
  return reads;
}

} // namespace gcnregs::analysis
