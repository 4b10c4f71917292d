// Code narrows EXEC, and later restores it from an SGPR that saved it, or sets it to -1. To tell
// when all lanes are on again, this follows the masks through the scalar registers. For each
// register, the state says which lanes it is known to have a bit for. The two halves of EXEC are
// registers like any other, so `s_mov_b32 exec_lo, -1` fills only one half of a wave of 64.

#include "analysis/dataflow/exec_state.h"

#include "analysis/cfg/calling_convention.h"
#include "analysis/dataflow/solver.h"

namespace gcnregs::analysis {
namespace {

/// The lanes whose bits are known to be set in a scalar register, as a combination of the flags
/// below. Where paths meet, two covers are combined by bitwise AND.
using Cover = std::uint8_t;
/// The register has a bit set for each of the lanes 0 to 31 that has run in this function.
constexpr Cover kOwnLowLanes = 1;
constexpr Cover kOwnHighLanes = 2;
constexpr Cover kAllOnes = 7;

constexpr unsigned kExecSlot = slotOf(isa::Special::ExecLo);

class ExecDomain {
public:
  using State = std::array<Cover, isa::kFirstVectorSlot>;
  static constexpr Direction kDirection = Direction::Forward;

  /// The domain writes the state of EXEC before each instruction into `lanes`. The solver's last
  /// visit of a block has the block's final state, so the values that remain are the right ones.
  ExecDomain(const Function& function, std::span<Lanes> lanes) : function(function), lanes(lanes) {}

  static State atEntry() {
    State state{};
    state[kExecSlot] = kOwnLowLanes;
    state[kExecSlot + 1] = kOwnHighLanes;
    return state;
  }

  [[nodiscard]] Lanes lanesOf(const State& state) const {
    const Cover low = state[kExecSlot];
    const Cover high = function.waveSize == 64 ? state[kExecSlot + 1] : kAllOnes;
    if ((low & high) == kAllOnes)
      return Lanes::All;
    return (low & kOwnLowLanes) != 0 && (high & kOwnHighLanes) != 0 ? Lanes::Own : Lanes::Some;
  }

  static bool join(State& state, const State& other) {
    Cover lost = 0;
    for (size_t slot = 0; slot < state.size(); ++slot) {
      lost |= state[slot] & ~other[slot];
      state[slot] &= other[slot];
    }
    return lost != 0;
  }

  void enterBlock(const State& state, BlockId) { current = lanesOf(state); }

  void transfer(State& state, const Instruction& instruction) {
    lanes[function.indexOf(instruction)] = current;
    if (!instruction.is(isa::Property::WritesScalar) && instruction.isUnderstood())
      return;
    if (!instruction.isUnderstood() || instruction.opcode().has(isa::Trait::WritesAnySgpr))
      state = {};
    else
      execute(state, instruction);
    current = lanesOf(state);
  }

  static void knownCall(State& state, const Instruction&, const Function& callee) {
    forgetAcrossCall(state, convention::clobberedBy(callee));
    if (const Lanes left = callee.summarized<ExecStates>().atReturn; left != Lanes::Own) {
      state[kExecSlot] = state[kExecSlot + 1] = left == Lanes::All ? kAllOnes : 0;
      noteNewLanes(state);
    }
  }
  // The calling convention requires a callee to restore EXEC, so EXEC is kept across the call.
  static void unknownCall(State& state, const Instruction&) {
    forgetAcrossCall(state, convention::clobberedScalars());
  }
  void unknownJump(const State&) { atReturn = Lanes::Some; }
  void returns(const State& state) { atReturn = std::min(atReturn, lanesOf(state)); }

  Lanes atReturn = Lanes::All;

private:
  static Cover coverOf(const State& state, const isa::Source& source, unsigned part) {
    if (source.isConstant)
      return static_cast<std::uint32_t>(source.constant >> (32 * part)) == ~0U ? kAllOnes : 0;
    const isa::Registers registers = source.registers;
    return part < registers.count && !registers.isVector() ? state[slotOf(registers) + part] : 0;
  }

  static Cover resultOf(const State& state, const Instruction& instruction, unsigned part) {
    const Cover first = coverOf(state, instruction.source(0), part);
    const Cover second = instruction.opcode().has(isa::Trait::SavesExec)
                             ? state[kExecSlot + part]
                             : coverOf(state, instruction.source(1), part);
    switch (instruction.operation()) {
    case isa::Operation::Move: return first;
    case isa::Operation::Or: return first | second;
    case isa::Operation::And:
    case isa::Operation::Select: return first & second;
    default: return 0;
    }
  }

  static void execute(State& state, const Instruction& instruction) {
    using enum isa::Operation;
    const isa::Operation operation = instruction.operation();
    const bool isFollowed =
        instruction.opcode().unit == isa::Unit::Scalar &&
        (operation == Move || operation == Or || operation == And || operation == Select ||
         instruction.opcode().has(isa::Trait::SavesExec));
    const std::array computed{isFollowed ? resultOf(state, instruction, 0) : Cover{0},
                              isFollowed ? resultOf(state, instruction, 1) : Cover{0}};
    const std::array oldExec{state[kExecSlot], state[kExecSlot + 1]};
    for (const isa::Operand operand : instruction.writes())
      if (!operand.registers.isVector())
        std::fill_n(&state[slotOf(operand.registers)], operand.registers.count, 0);
    const isa::Registers result = instruction.result();
    if (!isFollowed || result.count > 2)
      return;
    const bool savesExec = instruction.opcode().has(isa::Trait::SavesExec);
    for (unsigned part = 0; part < result.count; ++part) {
      state[slotOf(result) + part] = savesExec ? oldExec[part] : computed[part];
      if (savesExec)
        state[kExecSlot + part] = computed[part];
    }
    if (instruction.is(isa::Property::ChangesExec))
      noteNewLanes(state);
  }

  /// Setting EXEC to all ones may turn on lanes that were off at the function's entry. Masks that
  /// were saved earlier have no bit for those lanes, so they stop counting as complete.
  static void noteNewLanes(State& state) {
    if (state[kExecSlot] == kAllOnes || state[kExecSlot + 1] == kAllOnes)
      for (Cover& cover : state)
        cover = cover == kAllOnes ? kAllOnes : 0;
  }

  static void forgetAcrossCall(State& state, ScalarSet clobbered) {
    clobbered.assign(kExecSlot, 2, false);
    clobbered.forEach([&](unsigned slot) { state[slot] = 0; });
  }

  const Function& function;
  std::span<Lanes> lanes;
  Lanes current = Lanes::Own;
};

} // namespace

ExecStates::ExecStates(const Function& function) {
  if (!function.has(isa::Property::ChangesExec) && !function.has(isa::Property::NotUnderstood) &&
      function.calls.empty())
    return;
  lanes.resize(function.instructions.size(), Lanes::Some);
  ExecDomain domain(function, lanes);
  Solver solver(function, domain);
  // Code that is only presumed to be reachable has no known caller, so it starts as a function
  // does.
  solver.start(ExecDomain::atEntry(), ExecDomain::atEntry());
  solver.solve();
  atReturn = domain.atReturn;
}

} // namespace gcnregs::analysis
