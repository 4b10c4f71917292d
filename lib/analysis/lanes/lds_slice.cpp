// Finds the slice by one backward data-flow problem. Its state is the set of registers whose values
// are still needed, and the set of landmarks that lie ahead. An instruction that writes a needed
// register joins the slice, and makes its own sources needed. The solver starts only at the
// landmarks, so it never looks at the code after the last of them.

#include "analysis/lanes/lds_slice.h"

#include "analysis/dataflow/solver.h"

namespace gcnregs::analysis {

using isa::Property;

bool dependsOnlyOnOwnLane(const Instruction& instruction) {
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

struct LdsSlice::Domain {
  struct State {
    RegisterSet needed;
    Landmarks ahead;
  };
  static constexpr Direction kDirection = Direction::Backward;

  static bool join(State& state, const State& other) {
    const bool hasNewLandmarks = (other.ahead & ~state.ahead).any();
    state.ahead |= other.ahead;
    return state.needed.unite(other.needed) || hasNewLandmarks;
  }

  void enterBlock(State& state, BlockId id) {
    const Instruction& last = slice.function.lastOf(slice.function.blocks[id]);
    if (last.flow() == isa::Flow::ConditionalBranch && state.ahead.any())
      for (const isa::Operand operand : last.reads())
        need(state, operand.registers);
    BlockFacts& facts = slice.blocks[id];
    for (unsigned bit = facts.firstLandmark; bit < facts.endLandmark; ++bit)
      state.ahead.set(bit);
    facts.ahead = state.ahead;
  }

  [[gnu::always_inline]] void transfer(State& state, const Instruction& instruction) {
    if (instruction.is(Property::TouchesLds) || instruction.is(Property::ChangesExec) ||
        namesAnyOf(instruction, state.needed))
      include(state, instruction);
  }

  void include(State& state, const Instruction& instruction) {
    unsigned used = 0;
    unsigned bit = 1;
    for (const isa::Operand operand : instruction.writes()) {
      const isa::Registers written = operand.registers;
      if (state.needed.overlaps(written) || written.isExec()) {
        used |= bit;
        slice.registers.insert(written);
        if (operand.access == isa::Access::Merge)
          need(state, written);
        else if (!written.isVector() || !slice.keepsOtherLanes(instruction))
          state.needed.erase(written);
      }
      bit <<= 1;
    }
    slice.results[slice.function.indexOf(instruction)] |= used;
    if (used != 0 && dependsOnlyOnOwnLane(instruction))
      for (const isa::Operand operand : instruction.reads())
        need(state, operand.registers);
    if (instruction.is(Property::TouchesLds)) {
      need(state, slice.accesses[slice.indexOf(instruction)].address);
      if (slice.function.hardware->generation < 9) // M0 is the limit of the addresses.
        need(state, isa::registersOf(isa::Special::M0));
    }
  }

  void need(State& state, isa::Registers registers) {
    if (registers.count == 0)
      return;
    state.needed.insert(registers);
    slice.registers.insert(registers);
  }

  // A run forgets what a callee writes, so a call needs nothing.
  static void knownCall(State&, const Instruction&, const Function&) {}
  static void unknownCall(State&, const Instruction&) {}
  static void unknownJump(State&) {}
  static void returns(State&) {}

  LdsSlice& slice;
};

LdsSlice::LdsSlice(const Function& function)
    : function(function), blocks(function.blocks.size()), results(function.instructions.size()),
      steps(function.blocks.size()) {
  std::vector<unsigned> landmarks;
  for (const Instruction& instruction : function.instructions) {
    if (!instruction.is(Property::TouchesLds) && !instruction.is(Property::IsBarrier))
      continue;
    landmarks.push_back(function.indexOf(instruction));
    if (instruction.is(Property::TouchesLds)) {
      accesses.push_back({ldsAccessOf(instruction), &instruction});
      queues |= maskOf(accesses.back().queue);
    }
  }
  Domain domain{*this};
  Solver solver(function, domain);
  BlockId id = 0;
  for (size_t number = 0; number < landmarks.size(); ++number) {
    while (function.blocks[id].end <= landmarks[number])
      ++id;
    const size_t bit = number * std::min(landmarks.size(), Landmarks().size()) / landmarks.size();
    if (std::exchange(blocks[id].endLandmark, bit + 1) == 0) {
      blocks[id].firstLandmark = bit;
      solver.enter(id, {});
    }
  }
  solver.solve();
}

unsigned LdsSlice::indexOf(const Instruction& instruction) const {
  return std::ranges::lower_bound(accesses, &instruction, {}, &Access::instruction) -
         accesses.begin();
}

bool LdsSlice::keepsOtherLanes(const Instruction& instruction) const {
  return execStates.before(function.indexOf(instruction)) == Lanes::Some;
}

std::span<const SliceStep> LdsSlice::stepsOf(BlockId id) {
  if (steps[id])
    return *steps[id];
  std::vector<SliceStep>& list = steps[id].emplace();
  constexpr isa::Properties kAlwaysRun =
      maskOf(Property::TouchesLds) | maskOf(Property::IsBarrier) | maskOf(Property::Waits) |
      maskOf(Property::NotUnderstood) | maskOf(Property::IndexesRegisters) |
      maskOf(Property::SkipsVectors);
  for (const Instruction& instruction : function.instructionsOf(function.blocks[id])) {
    const std::uint8_t used = results[function.indexOf(instruction)];
    const isa::Form& form = *instruction.form;
    if (used != 0 || (form.properties & kAlwaysRun) != 0 || (form.queues & queues) != 0 ||
        (function.has(Property::IndexesRegisters) && form.opcode->has(isa::Trait::EndsIndexing)))
      list.push_back(
          {&instruction, used, instruction.is(Property::TouchesLds) ? indexOf(instruction) : 0});
  }
  return list;
}

} // namespace gcnregs::analysis
