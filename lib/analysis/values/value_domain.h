#pragma once

// The data-flow domain that follows constants and code addresses through the scalar registers.

#include "analysis/dataflow/solver.h"
#include "analysis/values/value_state.h"

namespace gcnregs::analysis {

/// The address from which a scalar load reads, given the `values` before it. The result is unknown
/// if the address is.
Value addressOfLoad(const Values& values, const Instruction& load);

/// Follows constants and addresses through the scalar registers.
class ValueDomain {
public:
  using State = Values;
  static constexpr Direction kDirection = Direction::Forward;

  ValueDomain(const Function& function, TargetSets& sets) : function(function), sets(sets) {}

  bool join(Values& values, const Values& other) { return values.join(other, sets); }
  void transfer(Values& values, const Instruction& instruction) {
    constexpr isa::Properties kMatters =
        maskOf(isa::Property::WritesScalar) | maskOf(isa::Property::NotUnderstood);
    if (values.hasLanes() && namesAnyOf(instruction, laneHolders))
      touchLanes(values, instruction);
    if ((instruction.form->properties & kMatters) != 0 ||
        instruction.operation() == isa::Operation::WriteLane)
      execute(values, instruction);
  }
  static void knownCall(Values& values, const Instruction& call, const Function& callee);
  static void unknownCall(Values& values, const Instruction& call);
  static void unknownJump(Values&) {}
  static void returns(Values&) {}
  [[nodiscard]] bool crossEdge(const Values& values, BlockId from, BlockId to) const;

private:
  void execute(Values& values, const Instruction& instruction);
  void touchLanes(Values& values, const Instruction& instruction) const;
  std::array<Value, 2> evaluate(const Values& values, const Instruction& instruction);

  const Function& function;
  TargetSets& sets;
  /// The VGPRs into whose lanes a scalar has been written, on any path so far.
  RegisterSet laneHolders;
};

} // namespace gcnregs::analysis
