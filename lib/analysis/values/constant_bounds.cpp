// Tracing the address of every access to memory would take longer than all other rules together,
// because a compiler sets an address far from its uses. But a register holds a constant on all
// paths only if it holds that constant on any one path. So a single pass follows one path to each
// block, and its state is the registers into which that path has moved a positive constant.

#include "analysis/values/constant_bounds.h"

#include "analysis/dataflow/solver.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace gcnregs::analysis {
namespace {

struct PositiveConstants {
  using Entry = std::pair<std::uint16_t, std::int32_t>; ///< A slot and its constant.

  [[nodiscard]] std::int32_t valueIn(isa::Registers reg) const {
    return reg.count == 1 && holders.overlaps(reg)
               ? std::ranges::find(entries, slotOf(reg), &Entry::first)->second
               : 0;
  }

  RegisterSet holders;
  llvm::SmallVector<Entry, 8> entries;
};

struct BoundDomain {
  using State = PositiveConstants;
  static constexpr Direction kDirection = Direction::Forward;

  /// The first path to a block is the only one that is followed.
  static bool join(State&, const State&) { return false; }
  void transfer(State& state, const Instruction& instruction) {
    if (instruction.operation() == isa::Operation::Move ||
        (!state.entries.empty() && namesAnyOf(instruction, state.holders)))
      execute(state, instruction);
  }
  static void knownCall(State&, const Instruction&, const Function&) {}
  static void unknownCall(State&, const Instruction&) {}
  static void unknownJump(State&) {}
  static void returns(State&) {}

  void execute(State& state, const Instruction& instruction) {
    if (instruction.form->accessBytes != 0)
      for (const isa::Operand operand : instruction.reads())
        if (operand.role == isa::Role::Address && state.holders.overlaps(operand.registers))
          byAccess[&instruction] += state.valueIn(operand.registers);
    const isa::Registers result = instruction.result();
    std::int32_t moved = 0;
    if (instruction.operation() == isa::Operation::Move && result.count == 1) {
      const isa::Source source = instruction.source(0);
      moved = source.isConstant ? static_cast<std::int32_t>(source.constant)
                                : state.valueIn(source.registers);
    }
    if (state.holders.overlaps(result)) {
      state.holders.erase(result);
      llvm::erase_if(state.entries,
                     [&](State::Entry old) { return !state.holders.contains(old.first); });
    }
    if (moved > 0) {
      state.holders.insert(result);
      state.entries.emplace_back(slotOf(result), moved);
    }
  }

  llvm::DenseMap<const Instruction*, std::int64_t> byAccess; ///< It leaves out most bounds of 0.
};

/// The result of `constantBoundOf` for the accesses of a function, cached for each function. The
/// pass goes only as far as the accesses that have been asked about.
class ConstantBounds {
public:
  explicit ConstantBounds(const Function& function) : solver(function, domain) {
    solver.start({}, {});
  }

  std::int64_t of(Site access) {
    solver.solveFor(access.block());
    return domain.byAccess.lookup(access.instruction);
  }

private:
  BoundDomain domain;
  Solver<BoundDomain> solver;
};

} // namespace

std::int64_t constantBoundOf(Site access) {
  return access.function->cached<ConstantBounds>().of(access);
}

} // namespace gcnregs::analysis
