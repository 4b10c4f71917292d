// On gfx120x, once the VALU has read a pair of SGPRs, a write to that pair needs a wait before the
// next read. This data-flow problem follows all SGPRs at once, as LLVM's AMDGPUWaitSGPRHazards.cpp
// does. Its state is the pairs that the VALU has read, and the registers whose writes have not been
// waited for. It only rules the hazard out; close_pairs.cpp finds the instructions.

#include "analysis/timing/sgpr_rewrites.h"

#include "analysis/dataflow/solver.h"
#include "isa/hazard_terms.h"

namespace gcnregs::analysis {
namespace {

struct RewriteDomain {
  struct State {
    ScalarSet readByValu;
    ScalarSet writtenBySalu;
    ScalarSet writtenByValu;
  };
  static constexpr Direction kDirection = Direction::Forward;

  static bool join(State& state, const State& other) {
    const std::array changes{state.readByValu.unite(other.readByValu),
                             state.writtenBySalu.unite(other.writtenBySalu),
                             state.writtenByValu.unite(other.writtenByValu)};
    return changes != std::array<bool, 3>();
  }

  void transfer(State& state, const Instruction& instruction) {
    const isa::Opcode& opcode = instruction.opcode();
    if (opcode.waitKind == isa::WaitKind::Alu)
      wait(state, instruction.immediate);
    else if (opcode.unit == isa::Unit::Scalar || isValu(instruction))
      execute(state, instruction);
    else if (isa::terms::drainsSgprWrites(instruction))
      state = {state.readByValu, {}, {}};
  }

  // The search for pairs goes into callees, which this does not.
  void knownCall(State& state, const Instruction&, const Function&) {
    isSuspect |= !state.writtenBySalu.empty() || !state.writtenByValu.empty();
  }
  static void unknownCall(State&, const Instruction&) {}
  static void unknownJump(State&) {}
  static void returns(State&) {}

  static void wait(State& state, unsigned fields) {
    constexpr isa::Registers kVcc = isa::registersOf(isa::Special::VccLo, 2);
    const bool keepsVcc = (fields & isa::kVaVcc) != 0 && state.writtenByValu.overlaps(kVcc);
    if ((fields & isa::kSaSdst) == 0)
      state.writtenBySalu = {};
    if ((fields & isa::kVaSdst) == 0)
      state.writtenByValu = {};
    state.writtenByValu.assign(slotOf(kVcc), kVcc.count, keepsVcc);
  }

  void execute(State& state, const Instruction& instruction) {
    const bool isVector = isValu(instruction);
    for (const isa::Operand operand : instruction.reads()) {
      const isa::Registers read = operand.registers;
      if (!isa::terms::isSgpr(read))
        continue;
      isSuspect |=
          state.writtenBySalu.overlaps(read) || (isVector && state.writtenByValu.overlaps(read));
      if (isVector)
        state.readByValu.insert(isa::terms::wholePairsOf(read));
      else
        state.writtenByValu = {};
    }
    for (const isa::Operand operand : instruction.writes())
      if (isa::terms::isSgpr(operand.registers) && state.readByValu.overlaps(operand.registers))
        (isVector ? state.writtenByValu : state.writtenBySalu).insert(operand.registers);
  }

  bool isSuspect = false;
};

} // namespace

bool mayReadRewrittenSgpr(const Function& function) {
  RewriteDomain domain;
  Solver solver(function, domain);
  solver.start({}, {});
  solver.solve();
  return domain.isSuspect;
}

} // namespace gcnregs::analysis
