#include "analysis/values/value_domain.h"

#include "analysis/cfg/calling_convention.h"

#include <bit>

namespace gcnregs::analysis {
namespace {

using Base = Value::Base;
using isa::Operation;

constexpr isa::Source kScc{isa::registersOf(isa::Special::Scc)};

Value sum(Value left, Value right) {
  if (left.isConstant())
    std::swap(left, right);
  if (!right.isConstant() ||
      (left.base != Base::Constant && left.base != Base::Code && left.base != Base::Entry))
    return {};
  left.offset += right.offset;
  return left;
}

Value difference(Value left, Value right) {
  if (left.base == Base::Code && right.base == Base::Code)
    return Value::constant(left.offset - right.offset);
  return right.isConstant() ? sum(left, Value::constant(-right.offset)) : Value();
}

/// The high half of an address after a short step, which leaves it near where it was.
Value highHalfOf(Value left, Value right) {
  if (left.isConstant())
    std::swap(left, right);
  const bool isShort = right == Value::constant(0) || right == Value::constant(-1);
  return isShort && (left.base == Base::CodeHigh || left.base == Base::Entry) ? left : Value();
}

/// A call to a function that another object may replace takes its address from the GOT.
std::array<Value, 2> pointerAt(Value address, const Code& code) {
  const auto found = address.base == Base::Code
                         ? code.pointers.find(static_cast<std::int32_t>(address.offset))
                         : code.pointers.end();
  if (found == code.pointers.end())
    return {};
  const bool isNear = found->second == static_cast<std::int32_t>(found->second);
  return {{{Base::Code, 0, isNear ? static_cast<std::uint32_t>(found->second) : 1U << 31},
           {Base::CodeHigh}}};
}

/// A bank may be selected in between, so a VGPR is known by the number in its encoding.
unsigned laneOf(isa::Registers vgpr, Value number) {
  return (64 * (vgpr.first % 256)) + (number.offset % 64);
}

Value foldConstants(Operation operation, std::uint32_t left, std::uint32_t right) {
  switch (operation) {
  case Operation::And: return Value::constant(left & right);
  case Operation::Or: return Value::constant(left | right);
  case Operation::ShiftLeft: return Value::constant(left << (right & 31));
  case Operation::ShiftRight: return Value::constant(left >> (right & 31));
  default: return {};
  }
}

/// Only SGPRs can outlive a call.
void forgetAcrossCall(Values& values, const Sgprs& clobbered) {
  static const Sgprs others = ~Sgprs() << *scalarSlotOf(isa::registersOf(isa::Special::VccLo));
  values.forget(clobbered | others);
}

Value isAtLeast(Value left, Value right) {
  if (!left.isConstant() || !right.isConstant())
    return {};
  return Value::constant(
      std::bit_cast<std::int32_t>(left.offset) >= std::bit_cast<std::int32_t>(right.offset) ? 1
                                                                                            : 0);
}

/// `outcome` is for the named result. Whatever else the instruction writes becomes unknown.
void store(Values& values, const Instruction& instruction, std::array<Value, 2> outcome,
           Value scc) {
  const isa::Registers result = instruction.result();
  for (const isa::Operand operand : instruction.writes()) {
    const bool isResult = operand.registers == result && result.count <= 2;
    const Value other = operand.registers == kScc.registers ? scc : Value();
    for (unsigned index = 0; !operand.registers.isVector() && index < operand.registers.count;
         ++index)
      if (const auto slot = scalarSlotOf(operand.registers.at(index)))
        values.set(*slot, isResult ? outcome.at(index) : other);
  }
}

/// Notes the values that `KeyValues` gives. A block's last visit has its final state.
struct RecordingDomain : ValueDomain {
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): the solver knows the exact type.
  void transfer(Values& values, const Instruction& instruction) {
    const isa::Opcode& opcode = instruction.opcode();
    Value& key = recorded[&instruction - first];
    if (opcode.isScalarLoad())
      key = addressOfLoad(values, instruction);
    else if (opcode.format == isa::Format::Buffer)
      key = values.get(instruction.source(0), convention::kScratchResourceMark);
    else if (opcode.has(isa::Trait::MovesBlock))
      key = values.get({isa::registersOf(isa::Special::M0)});
    else if (opcode.operation == Operation::ReadLane || opcode.operation == Operation::WriteLane)
      key = values.get(instruction.source(1));
    ValueDomain::transfer(values, instruction);
  }

  const Instruction* first;
  std::vector<Value>& recorded;
};

} // namespace

Value addressOfLoad(const Values& values, const Instruction& load) {
  Value offset = values.get(load.source(1));
  if (load.is(isa::Property::ScalesOffset))
    offset =
        offset.isConstant() ? Value::constant(offset.offset * 4 * load.result().count) : Value();
  return sum(sum(values.get(load.source(0)), offset), Value::constant(load.form->displacement));
}

std::array<Value, 2> ValueDomain::evaluate(const Values& values, const Instruction& instruction) {
  const Operation operation = instruction.operation();
  const isa::Source first = instruction.source(0);
  const isa::Source second = instruction.source(1);
  const Value left = values.get(first);
  const Value right = values.get(second);
  const bool isWide = instruction.result().count == 2;
  const Value leftHigh = isWide ? values.get(first, 1) : Value();
  // A literal is extended by its sign or with zeros. Either way, the step is short.
  const Value rightHigh = isWide ? values.get(second, 1) : Value();
  switch (operation) {
  case Operation::GetPc: return {{{Base::Code, 0, instruction.end()}, {Base::CodeHigh}}};
  case Operation::Move: return {left, leftHigh};
  case Operation::Select: return {sets.join(left, right), sets.join(leftHigh, rightHigh)};
  case Operation::Add:
  case Operation::AddSigned: return {sum(left, right), highHalfOf(leftHigh, rightHigh)};
  case Operation::Subtract: return {difference(left, right), highHalfOf(leftHigh, rightHigh)};
  case Operation::AddCarry:
  case Operation::SubtractBorrow: return {highHalfOf(left, right)};
  case Operation::Absolute:
    return {left.isConstant()
                ? Value::constant(std::abs(std::int64_t{std::bit_cast<std::int32_t>(left.offset)}))
                : Value()};
  // On gfx12, `s_getpc_b64` does not extend the sign of the 48-bit address.
  case Operation::SignExtend16: return {left.base == Base::CodeHigh ? left : Value()};
  case Operation::ReadLane:
    return {right.isConstant() ? values.getLane(laneOf(first.registers, right)) : Value()};
  default: break;
  }
  if (operation == Operation::And && left.base == Base::CodeHigh &&
      right == Value::constant(0xffff))
    return {left};
  return {left.isConstant() && right.isConstant() && !isWide
              ? foldConstants(operation, left.offset, right.offset)
              : Value()};
}

void ValueDomain::execute(Values& values, const Instruction& instruction) {
  const isa::Opcode& opcode = instruction.opcode();
  if (!instruction.isUnderstood() || opcode.has(isa::Trait::WritesAnySgpr))
    return values.forget(Sgprs().set());
  // A lane keeps its value through other writes, since compilers spill and reload whole VGPRs.
  // Constants are left out, because there are many and no address needs them.
  if (opcode.operation == Operation::WriteLane) {
    const Value value = values.get(instruction.source(0));
    if (const Value lane = values.get(instruction.source(1)); lane.isConstant())
      values.setLane(laneOf(instruction.result(), lane), value.isConstant() ? Value() : value);
    return;
  }
  // The builder reads a call's target after this, and the call overwrites its link later.
  if (instruction.flow() == isa::Flow::IndirectCall)
    return;

  const isa::Registers result = instruction.result();
  std::array<Value, 2> outcome;
  Value scc;
  if (opcode.operation == Operation::CompareAtLeast) {
    scc = isAtLeast(values.get(instruction.source(0)), values.get(instruction.source(1)));
  } else if (opcode.operation != Operation::Other && !result.isVector()) {
    outcome = evaluate(values, instruction);
  } else if (opcode.isScalarLoad() && result.count == 2) {
    outcome = pointerAt(addressOfLoad(values, instruction), *function.code);
  }
  store(values, instruction, outcome, scc);
}

void ValueDomain::knownCall(Values& values, const Instruction& call, const Function& callee) {
  Sgprs clobbered = convention::clobberedBy(callee);
  if (const auto link = scalarSlotOf(call.result()))
    clobbered |= Sgprs(3) << *link;
  forgetAcrossCall(values, clobbered);
}

void ValueDomain::unknownCall(Values& values, const Instruction& call) {
  const auto link = scalarSlotOf(call.result());
  forgetAcrossCall(values, convention::clobberedSgprs() | (link ? Sgprs(3) << *link : Sgprs()));
}

// Tensile's long branch tests the sign of a constant distance, and has a jump for either sign. The
// one that is not taken would compute an address that nobody meant.
bool ValueDomain::takesEdge(const Values& values, BlockId from, BlockId to) const {
  const Instruction& branch = function.lastOf(function.blocks[from]);
  const isa::Condition condition = branch.opcode().condition;
  if (condition != isa::Condition::Scc0 && condition != isa::Condition::Scc1)
    return true;
  const Value scc = values.get(kScc);
  const Block& next = function.blocks[to];
  if (!scc.isConstant() || function.lastOf(next).flow() != isa::Flow::IndirectJump)
    return true;
  const bool isTaken = (scc.offset != 0) == (condition == isa::Condition::Scc1);
  return next.start == (isTaken ? branch.target() : branch.end());
}

KeyValues::KeyValues(const Function& function)
    : function(function), values(function.instructions.size()) {
  TargetSets sets;
  RecordingDomain domain{{function, sets}, function.instructions.data(), values};
  Solver solver(function, domain);
  solver.start(Values::atEntry(), {});
  solver.solve();
}

} // namespace gcnregs::analysis
