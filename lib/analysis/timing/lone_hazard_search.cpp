// A lone hazard shows in an instruction and its neighbours, so one pass over the function finds
// them all. The one exception is the number of tensor operations in flight. That is a small
// data-flow problem, whose state is the highest number that any path can have. A callee starts with
// the highest number that any of its calls has.

#include "analysis/timing/lone_hazard_search.h"

#include "analysis/dataflow/solver.h"
#include "isa/counters.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include <bit>

namespace gcnregs::analysis {
namespace {

struct TensorDomain {
  using State = unsigned;
  static constexpr Direction kDirection = Direction::Forward;

  static bool join(unsigned& inFlight, unsigned other) {
    return other > std::exchange(inFlight, std::max(inFlight, other));
  }
  void transfer(unsigned& inFlight, const Instruction& instruction) const {
    if (instruction.opcode().has(isa::Trait::MovesTensor))
      inFlight = std::min(inFlight + 1, isa::kMostTensorsInFlight);
    else if (instruction.is(isa::Property::Waits))
      inFlight = std::min(inFlight, waitOf(instruction, hardware)[isa::Counter::Tensors]);
  }
  static void knownCall(unsigned& inFlight, const Instruction&, const Function& callee);
  // The calling convention has no wait for tensor operations, so they stay in flight.
  static void unknownCall(unsigned&, const Instruction&) {}
  void unknownJump(unsigned inFlight) { returns(inFlight); }
  void returns(unsigned inFlight) { atReturn = std::max(atReturn, inFlight); }

  const Hardware& hardware;
  unsigned atReturn = 0;
};

/// For each number of operations in flight at a function's entry, the most at its return.
struct TensorsAtReturn : std::array<unsigned, isa::kMostTensorsInFlight + 1> {
  explicit TensorsAtReturn(const Function& function) : array() {
    for (unsigned atEntry = 0; atEntry < size(); ++atEntry) {
      TensorDomain domain{*function.hardware};
      Solver solver(function, domain);
      solver.start(atEntry, 0);
      solver.solve();
      (*this)[atEntry] = domain.atReturn;
    }
  }
};

void TensorDomain::knownCall(unsigned& inFlight, const Instruction&, const Function& callee) {
  inFlight = callee.summarized<TensorsAtReturn>()[inFlight];
}

/// For each tensor operation and each call of a function, the most tensor operations that may be in
/// flight before it.
struct TensorsInFlight : llvm::DenseMap<const Instruction*, unsigned> {
  TensorsInFlight(const Function& function, unsigned atEntry) {
    TensorDomain domain{*function.hardware};
    Solver solver(function, domain);
    solver.start(atEntry, 0);
    solver.solve();
    solver.replay([&](const Instruction& instruction, unsigned inFlight) {
      if (instruction.opcode().has(isa::Trait::MovesTensor))
        try_emplace(&instruction, inFlight);
    });
    for (const BlockId id : function.calls)
      if (solver.stateOf(id) != nullptr)
        try_emplace(&function.lastOf(function.blocks[id]), solver.run(id));
  }
};

} // namespace

llvm::DenseMap<const Function*, unsigned> tensorsAtEntriesOf(const Analysis& analysis) {
  llvm::DenseMap<const Function*, unsigned> atEntries;
  if (analysis.functions.size() == 1 ||
      llvm::none_of(analysis.functions, [](const Function* function) {
        return function->loneHazards != 0 && function->movesTensors;
      }))
    return atEntries;
  // Callers come before their callees, so only recursion needs more than one round.
  for (bool needsRound = true; std::exchange(needsRound, false);) {
    for (const Function* function : analysis.functions) {
      const auto& inFlight = function->cached<TensorsInFlight>(atEntries.lookup(function));
      for (const BlockId id : function->calls) {
        const Block& call = function->blocks[id];
        for (const Function* callee : call.callees)
          if (TensorDomain::join(atEntries[callee], inFlight.lookup(&function->lastOf(call))))
            needsRound |= function->recursesInto(*callee);
      }
    }
  }
  return atEntries;
}

std::vector<LoneHazard> findLoneHazards(const Function& function, std::uint32_t rows,
                                        const Target& target, unsigned allocatedVgprs,
                                        unsigned tensorsAtEntry) {
  std::vector<LoneHazard> found;
  if ((rows & function.loneHazards) == 0)
    return found;
  for (const Instructions range : function.ranges) {
    for (size_t index = 0; index < range.size(); ++index) {
      const Instruction& instruction = range[index];
      for (std::uint32_t rest = rows & instruction.form->loneHazards; rest != 0; rest &= rest - 1) {
        const unsigned tensors =
            instruction.opcode().has(isa::Trait::MovesTensor)
                ? function.cached<TensorsInFlight>(tensorsAtEntry).lookup(&instruction)
                : 0;
        const isa::LoneHazardRow& row = isa::loneHazardRows()[std::countr_zero(rest)];
        if (row.isBroken({target, function.code->bytes, range.first(index), instruction,
                          range.subspan(index + 1), allocatedVgprs, tensors}))
          found.push_back({&row, {&function, &instruction}});
      }
    }
  }
  return found;
}

} // namespace gcnregs::analysis
