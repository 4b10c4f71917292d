// One forward data-flow problem says whether the wave may have signalled the workgroup's barrier,
// and whether it may not have. The cluster's barrier and the named ones are left out, because not
// every wave that waits at those has to signal.

#include "analysis/timing/barrier_pairs.h"

#include "analysis/dataflow/solver.h"
#include "isa/counters.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::analysis {
namespace {

struct BarrierState {
  const Instruction* signal = nullptr; ///< A signal that some path has not yet waited for.
  bool mayBeIdle = false;
  bool mayBeUnknown = false;
};

struct BarrierDomain {
  using State = BarrierState;
  static constexpr Direction kDirection = Direction::Forward;
  static constexpr State kUnknown{.mayBeUnknown = true};

  static bool join(State& state, const State& other) {
    const State before = state;
    state = {state.signal != nullptr ? state.signal : other.signal,
             state.mayBeIdle || other.mayBeIdle, state.mayBeUnknown || other.mayBeUnknown};
    return state.signal != before.signal || state.mayBeIdle != before.mayBeIdle ||
           state.mayBeUnknown != before.mayBeUnknown;
  }

  static void transfer(State& state, const Instruction& instruction) {
    if (!instruction.is(isa::Property::IsBarrier) && instruction.isUnderstood())
      return;
    const std::optional<int> barrier =
        instruction.isUnderstood() ? barrierOf(instruction) : std::nullopt;
    if (!barrier)
      state = kUnknown;
    else if (barrier == isa::kWorkgroupBarrier)
      state = instruction.opcode().has(isa::Trait::WaitsAtBarrier) ? State{.mayBeIdle = true}
                                                                   : State{&instruction};
  }
  static void knownCall(State& state, const Instruction&, const Function& callee) {
    if (callee.summarized<MaySynchronize>().value)
      state = kUnknown;
  }
  static void unknownCall(State& state, const Instruction&) { state = kUnknown; }
  static void unknownJump(State&) {}
  static void returns(State&) {}
};

} // namespace

MaySynchronize::MaySynchronize(const Function& function)
    : value(function.has(isa::Property::IsBarrier) || function.has(isa::Property::NotUnderstood)) {
  for (const Block& block : function.blocks)
    value |= block.imprecision || llvm::any_of(block.callees, [&](const Function* callee) {
               return function.recursesInto(*callee) || callee->summarized<MaySynchronize>().value;
             });
}

UnpairedBarriers::UnpairedBarriers(const Function& function) {
  using enum UnpairedBarrier::Kind;
  if (function.hardware->generation < 12 || !function.has(isa::Property::IsBarrier))
    return;
  BarrierDomain domain;
  Solver solver(function, domain);
  solver.start(function.key.link ? BarrierDomain::kUnknown : BarrierState{.mayBeIdle = true},
               BarrierDomain::kUnknown);
  solver.solve();
  solver.replay([&](const Instruction& instruction, const BarrierState& state) {
    const bool isEnd = instruction.flow() == isa::Flow::End;
    if (!isEnd && (!instruction.is(isa::Property::IsBarrier) ||
                   barrierOf(instruction) != isa::kWorkgroupBarrier))
      return;
    if (isEnd || instruction.opcode().has(isa::Trait::SignalsBarrier)) {
      if (state.signal != nullptr)
        push_back({isEnd ? EndAfterSignal : SecondSignal, &instruction, state.signal,
                   !state.mayBeIdle && !state.mayBeUnknown});
    } else if (state.mayBeIdle) {
      push_back({StrayWait, &instruction, nullptr, state.signal == nullptr && !state.mayBeUnknown});
    }
  });
}

} // namespace gcnregs::analysis
