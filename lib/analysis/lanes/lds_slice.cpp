// Finds the slice by one backward data-flow problem. Its state is the set of registers whose values
// are still needed, and the set of landmarks that lie ahead. An instruction that writes a needed
// register joins the slice, and makes its own sources needed, and the branches that decide
// whether it runs. The solver starts only at the landmarks, so it never looks at the code after the
// last of them.
//
// Each need is followed on its own, so a later visit of a block looks only at the needs that are
// new since the last visit.

#include "analysis/lanes/lds_slice.h"

#include "analysis/cfg/loops.h"
#include "analysis/dataflow/exec_state.h"
#include "analysis/dataflow/solver.h"
#include "isa/formula.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::analysis {

using isa::Property;

namespace {

[[gnu::always_inline]] inline bool dependsOnlyOnOwnLane(const Instruction& instruction) {
  const isa::Opcode& opcode = instruction.opcode();
  switch (opcode.unit) {
  case isa::Unit::Scalar:
    return !opcode.has(isa::Trait::IndexesRegisters) && instruction.form->queues == 0;
  case isa::Unit::Vector:
    return !opcode.isDpp && opcode.format != isa::Format::Vop3p &&
           !opcode.has(isa::Trait::PermutesLanes) && !opcode.has(isa::Trait::IndexesRegisters);
  case isa::Unit::ScalarMemory:
    return opcode.loads && !opcode.stores && opcode.space != isa::Space::Scratch;
  case isa::Unit::VectorMemory: return opcode.space == isa::Space::Global && !opcode.stores;
  case isa::Unit::Lds:
    return instruction.is(Property::AccessesLds) && !opcode.stores &&
           !opcode.has(isa::Trait::TransposesLds);
  default: return false;
  }
}

Evaluation evaluationOf(const Instruction& instruction) {
  const isa::Opcode& opcode = instruction.opcode();
  if (!dependsOnlyOnOwnLane(instruction))
    return Evaluation::Opaque;
  if (opcode.loads)
    return Evaluation::Load;
  if (opcode.operation == isa::Operation::ReadLane || opcode.has(isa::Trait::ReadsFirstLane))
    return Evaluation::ReadLane;
  if (opcode.operation == isa::Operation::WriteLane)
    return Evaluation::WriteLane;
  if (opcode.format == isa::Format::Vopd)
    return Evaluation::Dual;
  if (instruction.is(Property::ModifiesFormula) || instruction.is(Property::ReadsZeroFlag))
    return Evaluation::Unmodelled;
  if (opcode.has(isa::Trait::HasWordTruthTable))
    return Evaluation::TruthTable;
  if (opcode.formulas[0] == nullptr)
    return Evaluation::Unmodelled;
  return opcode.unit == isa::Unit::Scalar ? Evaluation::ScalarFormula : Evaluation::VectorFormula;
}

} // namespace

template <typename Set>
struct LdsSlice::Domain {
  struct Needs {
    Set needed;
    /// The VGPRs that are also needed in lanes which may be off now. A write does not end that
    /// need.
    Set neededOff;
  };
  struct State : Needs {
    Landmarks ahead;
  };
  /// What the earlier visits of a block have dealt with.
  struct Followed {
    Followed() {} // NOLINT(modernize-use-equals-default): the default would zero `needs`.

    std::optional<Needs> needs;
    bool hasBranch = false;
  };
  static constexpr Direction kDirection = Direction::Backward;

  static bool join(State& state, const State& other) {
    bool hasChanged = (other.ahead & ~state.ahead).any();
    state.ahead |= other.ahead;
    hasChanged |= state.neededOff.unite(other.neededOff);
    return state.needed.unite(other.needed) || hasChanged;
  }

  static void keepNewNeeds(Needs& needs, Needs& earlier) {
    needs.needed.subtract(earlier.needed);
    needs.neededOff.subtract(earlier.neededOff);
    earlier.needed.unite(needs.needed);
    earlier.neededOff.unite(needs.neededOff);
    needs.needed.unite(needs.neededOff);
  }

  void enterBlock(State& state, BlockId id) {
    current = id;
    BlockFacts& facts = slice.blocks[id];
    Followed& done = followed[id];
    isFirstVisit = !done.needs;
    if (isFirstVisit)
      done.needs = state;
    else
      keepNewNeeds(state, *done.needs);
    if (facts.isBranchInSlice && state.ahead.any() && !std::exchange(done.hasBranch, true)) {
      const Instruction& branch = function.lastOf(function.blocks[id]);
      for (const isa::Operand operand : branch.reads())
        need(state, operand.registers);
      if (testsExec(branch.opcode().condition))
        need(state, exec);
    }
    for (unsigned bit = facts.firstLandmark; bit < facts.endLandmark; ++bit)
      state.ahead.set(bit);
    facts.ahead = state.ahead;
    if (isFirstVisit && !facts.isInSlice && (facts.endLandmark != 0 || matters(id)))
      addBlock(id);
  }

  [[gnu::always_inline]] void transfer(State& state, const Instruction& instruction) {
    if (writesAnyOf(instruction, state.needed))
      include(state, instruction);
    if (isFirstVisit && instruction.is(Property::TouchesLds)) {
      const Access& access = slice.accesses[slice.indexOf(instruction)];
      need(state, access.addressing == Access::Addressing::Tensor
                      ? isa::Registers{access.address.file, 2, access.address.first}
                      : access.address);
      need(state, access.tileShape);
      need(state, exec);
      if (function.hardware->generation < 9) // M0 is the limit of the addresses.
        need(state, isa::registersOf(isa::Special::M0));
    }
    if (instruction.form->execChange > isa::ExecChange::Narrows)
      state.neededOff = state.needed;
  }

  /// A needed register that no step writes is still needed at the start.
  void leaveBlock(const State& state, BlockId id) const {
    if (id == function.entries.front())
      slice.registers.unite(state.needed);
  }

  // A run forgets what a callee writes, so a call needs nothing.
  static void knownCall(State&, const Instruction&, const Function&) {}
  static void unknownCall(State&, const Instruction&) {}
  static void unknownJump(State&) {}
  static void returns(State&) {}

  /// Whether a run has to go through a block, whichever values it needs.
  [[nodiscard]] bool matters(BlockId id) const {
    const Block& block = function.blocks[id];
    return block.isCall || block.imprecision ||
           llvm::any_of(function.instructionsOf(block), [&](const Instruction& instruction) {
             const SliceStep::Kind kind = slice.kindOf(instruction, id);
             return kind == SliceStep::Kind::Wait
                        ? slice.queueWaitOf(instruction).named != 0
                        : kind != SliceStep::Kind::Other || slice.queuesOf(instruction, id) != 0;
           });
  }

  void addBlock(BlockId first) {
    for (llvm::SmallVector<BlockId> pending{first}; !pending.empty();) {
      const BlockId id = pending.pop_back_val();
      if (std::exchange(slice.blocks[id].isInSlice, true))
        continue;
      for (const BlockId branch : slice.control.controllersOf(id))
        if (!std::exchange(slice.blocks[branch].isBranchInSlice, true)) {
          revisit(branch);
          pending.push_back(branch);
        }
    }
  }

  void include(State& state, const Instruction& instruction) {
    const unsigned index = function.indexOf(instruction);
    UsedResults& used = slice.uses[index];
    const std::pair earlier(used.operands, used.words);
    if (!slice.blocks[current].isInSlice)
      addBlock(current);
    for (unsigned number = 0; number < instruction.form->writesEnd; ++number) {
      const isa::Operand operand = instruction.operandAt(number);
      const isa::Registers written = operand.registers;
      const Word words =
          written.count != 0 ? state.needed.within(slotOf(written), written.count) : 0;
      if (words == 0)
        continue;
      used.operands |= 1U << number;
      used.words |= number == 0 ? words : 0;
      slice.registers.insert(written);
      const bool keepsOtherLanes = written.isVector() && state.neededOff.overlaps(written) &&
                                   execStates.before(index) == Lanes::Some;
      used.keepsOtherLanes |= keepsOtherLanes;
      if (operand.access == isa::Access::Merge) {
        need(state, written);
      } else if (!keepsOtherLanes) {
        state.needed.erase(written);
        state.neededOff.erase(written);
      }
    }
    if (earlier == std::pair(used.operands, used.words))
      return;
    used.resetsExec = instruction.form->execChange == isa::ExecChange::Restores &&
                      instruction.result() == exec && used.operands == 1 &&
                      index + 1 < function.instructions.size() &&
                      execStates.before(index + 1) != Lanes::Some;
    if (!used.resetsExec)
      needSources(state, instruction, used);
  }

  void needSources(State& state, const Instruction& instruction, UsedResults used) {
    const isa::Opcode& opcode = instruction.opcode();
    if (opcode.readsExec || opcode.has(isa::Trait::ReadsFirstLane))
      need(state, exec);
    if (!dependsOnlyOnOwnLane(instruction))
      return;
    // The low word of an address is enough to tell one load from another.
    const isa::Formula* formula = opcode.formulas[0];
    const bool needsOnlyLowWords =
        opcode.loads ||
        (formula != nullptr && formula->resultHigh != nullptr && used.operands == 1 &&
         used.words == 1 && !formula->result->readsHighWords &&
         !instruction.is(Property::ModifiesFormula));
    for (const isa::Operand operand : instruction.reads())
      need(state, needsOnlyLowWords && operand.registers.count > 1 ? operand.registers.at(0)
                                                                   : operand.registers);
    const isa::Registers read = instruction.source(0).registers;
    if (opcode.operation == isa::Operation::ReadLane && read.count != 0)
      state.neededOff.insert(read);
  }

  [[gnu::always_inline]] static void need(State& state, isa::Registers registers) {
    if (registers.count == 0)
      return;
    state.needed.insert(registers);
  }

  LdsSlice& slice;
  const Function& function = slice.function;
  const ExecStates& execStates = function.summarized<ExecStates>();
  const isa::Registers exec{isa::RegisterFile::Special,
                            static_cast<std::uint8_t>(function.waveSize / 32),
                            isa::registersOf(isa::Special::ExecLo).first};
  llvm::function_ref<void(BlockId)> revisit = nullptr;
  BlockList<Followed> followed = BlockList<Followed>(function.blocks.size());
  BlockId current = 0;
  bool isFirstVisit = true;
};

LdsSlice::LdsSlice(const Function& function)
    : function(function), blocks(function.blocks.size()), uses(function.instructions.size()),
      indices(function.instructions.size()), stepsOfBlocks(function.blocks.size()) {
  steps.reserve(function.instructions.size());
  findLandmarks();
  const Loops& loops = function.cached<Loops>();
  for (const BlockId header : loops.headers)
    if (llvm::any_of(loops.blocksOf(header),
                     [&](BlockId id) { return blocks[id].endLandmark != 0; }))
      for (const BlockId id : loops.blocksOf(header))
        blocks[id].isInLandmarkLoop |= loops.depthOf(id) == loops.depthOf(header);
  if (function.used.agprs == 0 && function.used.vgprs <= 256)
    solve<isa::NarrowSet>();
  else
    solve<RegisterSet>();
}

template <typename Set>
void LdsSlice::solve() {
  Domain<Set> domain{*this};
  Solver solver(function, domain);
  auto revisit = [&](BlockId id) { solver.revisit(id); };
  domain.revisit = revisit;
  for (BlockId id = 0; id < blocks.size(); ++id)
    if (blocks[id].endLandmark != 0)
      solver.enter(id, {});
  solver.solve();
}

void LdsSlice::findLandmarks() {
  llvm::SmallVector<unsigned, 256> landmarks;
  accesses.reserve(function.ldsAccesses);
  for (const Instruction& instruction : function.instructions) {
    if (!instruction.is(Property::TouchesLds) && !instruction.is(Property::IsBarrier))
      continue;
    landmarks.push_back(function.indexOf(instruction));
    if (!instruction.is(Property::TouchesLds))
      continue;
    indices[landmarks.back()] = accesses.size();
    accesses.push_back({ldsAccessOf(instruction), &instruction});
    const isa::Queue queue = accesses.back().queue;
    if ((std::exchange(queues, queues | maskOf(queue)) & maskOf(queue)) == 0)
      watched.push_back(
          {queue, maximumOf(counterOf(queue, *function.hardware), *function.hardware)});
  }
  BlockId id = 0;
  for (size_t number = 0; number < landmarks.size(); ++number) {
    while (function.blocks[id].end <= landmarks[number])
      ++id;
    const size_t bit = number * std::min(landmarks.size(), Landmarks().size()) / landmarks.size();
    if (std::exchange(blocks[id].endLandmark, bit + 1) == 0)
      blocks[id].firstLandmark = bit;
  }
  if (!landmarks.empty())
    firstWatchedBlock = function.cached<Stretches>()[function.blockOf(landmarks.front())].first;
}

QueueWait LdsSlice::queueWaitOf(const Instruction& instruction) const {
  const Hardware& hardware = *function.hardware;
  const isa::Wait wait = waitOf(instruction, hardware);
  QueueWait result;
  for (const WatchedQueue& queue : watched) {
    const isa::Counter counter = counterOf(queue.name, hardware);
    result.counts.at(static_cast<size_t>(queue.name)) = wait[counter];
    if (wait[counter] != isa::Wait::kAny)
      result.named |= maskOf(queue.name);
    if (hasField(instruction.opcode().waitKind, counter, hardware))
      result.nameable |= maskOf(queue.name);
  }
  return result;
}

inline SliceStep::Kind LdsSlice::kindOf(const Instruction& instruction, BlockId id) const {
  using enum SliceStep::Kind;
  constexpr isa::Properties kSpecial = maskOf(Property::TouchesLds) | maskOf(Property::IsBarrier) |
                                       maskOf(Property::Waits) | maskOf(Property::NotUnderstood) |
                                       maskOf(Property::SkipsVectors);
  if ((instruction.form->properties & kSpecial) == 0 && !function.has(Property::IndexesRegisters))
    return Other;
  if (instruction.is(Property::TouchesLds))
    return SliceStep::Kind::Access;
  if (instruction.is(Property::Waits))
    return id >= firstWatchedBlock ? Wait : Other;
  if (instruction.is(Property::IsBarrier))
    return Barrier;
  if (!instruction.isUnderstood() || instruction.is(Property::SkipsVectors))
    return Obstacle;
  if (instruction.opcode().has(isa::Trait::EndsIndexing))
    return EndsIndexing;
  return instruction.opcode().has(isa::Trait::WritesAnyVgpr) && !isValu(instruction)
             ? StartsIndexing
             : Other;
}

/// The watched queues in which an instruction of this block keeps its order.
inline std::uint16_t LdsSlice::queuesOf(const Instruction& instruction, BlockId id) const {
  return (instruction.form->queues & queues) != 0 && id >= firstWatchedBlock
             ? orderedQueuesOf(instruction, *function.hardware) & queues
             : 0;
}

std::span<const SliceStep> LdsSlice::collectSteps(BlockId id) {
  const size_t first = steps.size();
  for (const Instruction& instruction : function.instructionsOf(function.blocks[id])) {
    const unsigned index = function.indexOf(instruction);
    const SliceStep::Kind kind = kindOf(instruction, id);
    const std::uint16_t ordered = queuesOf(instruction, id);
    if (kind == SliceStep::Kind::Other && uses[index].operands == 0 && ordered == 0)
      continue;
    if (kind == SliceStep::Kind::Wait) {
      const QueueWait wait = queueWaitOf(instruction);
      if ((wait.named | wait.nameable) == 0)
        continue;
      indices[index] = waits.size();
      waits.push_back(wait);
    }
    assert(steps.size() < steps.capacity());
    SliceStep& step = steps.emplace_back();
    step.instruction = &instruction;
    step.used = uses[index];
    step.kind = kind;
    step.evaluation = evaluationOf(instruction);
    step.queues = ordered;
    step.index = indices[index];
  }
  blocks[id].exits = exitsOf(function, function.blocks[id]);
  return stepsOfBlocks[id] = std::span(steps).subspan(first);
}

} // namespace gcnregs::analysis
