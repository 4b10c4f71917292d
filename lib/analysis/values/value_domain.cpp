// How instructions change the values in scalar registers. Constants are folded, and a constant may
// be added to an address from the PC or to what a register held at the entry. Any other result is
// unknown. Compilers spill SGPRs to lanes of VGPRs, so those lanes are followed too. The builder of
// graphs uses this domain to resolve jumps and calls, and `valueOf` uses it to answer the rules.

#include "analysis/values/value_domain.h"

#include "analysis/cfg/calling_convention.h"
#include "analysis/dataflow/register_use.h"
#include "isa/evaluate.h"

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

/// The high half of the sum or difference of an address and a small distance, given the high halves
/// of both. A distance whose high half is 0 or -1 leaves the address near where it was. Any other
/// gives an unknown value.
Value highHalfOf(Value left, Value right) {
  if (left.isConstant())
    std::swap(left, right);
  const bool isShort = right == Value::constant(0) || right == Value::constant(-1);
  return isShort && (left.base == Base::CodeHigh || left.base == Base::Entry) ? left : Value();
}

/// The two halves of the pointer that is stored at `address`, if `Code::pointers` has one there.
/// Code loads a callee's address from the GOT in this way if another object may replace the callee.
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

/// The number under which `Values` keeps a lane of a VGPR. The VGPR bank may change between a spill
/// and its reload, so the VGPR is identified by the number in its encoding, without the bank.
unsigned laneOf(isa::Registers vgpr, Value number) {
  return (Values::kLanesPerVgpr * (vgpr.first % 256)) + (number.offset % 64);
}

/// The number of a pretend lane beyond a VGPR's real lanes. That lane is given a value to mark that
/// the whole VGPR has been saved.
unsigned savedMarkOf(unsigned vgpr) { return (Values::kLanesPerVgpr * (vgpr % 256)) + 64; }

std::optional<std::uint32_t> constantIn(Value value) {
  return value.isConstant() ? std::optional(value.offset) : std::nullopt;
}

void forgetAcrossCall(Values& values, const Instruction& call, ScalarSet clobbered) {
  if (call.result().count != 0)
    clobbered.insert(call.result());
  values.forget(clobbered);
}

/// Applies an instruction's writes to `values`. The explicit result gets the two halves in
/// `outcome`, SCC gets `scc`, and every other scalar register that is written becomes unknown.
void store(Values& values, const Instruction& instruction, std::array<Value, 2> outcome,
           Value scc) {
  const isa::Registers result = instruction.result();
  for (const isa::Operand operand : instruction.writes())
    if (!operand.registers.isVector())
      values.forget(operand.registers);
  for (unsigned index = 0; index < result.count && result.count <= 2; ++index)
    if (const auto slot = valueSlotOf(result.at(index)); slot && outcome[index] != Value())
      values.set(*slot, outcome[index]);
  if (scc != Value())
    values.set(slotOf(isa::Special::Scc), scc);
}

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
  // A register pair that is set to 0 or to -1 is a mask of lanes. Code has many such masks and no
  // address needs them, so they are left unknown to keep the state small.
  if (isWide && operation == Operation::Move && first.isConstant &&
      (first.constant == 0 || first.constant == -1))
    return {};
  const Value leftHigh = isWide ? values.get(first, 1) : Value();
  // It does not matter whether a 32-bit literal is extended by its sign or with zeros, because
  // `highHalfOf` treats a high half of 0 and of -1 alike.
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

  // On gfx12, `s_getpc_b64` does not extend the sign of the 48-bit address.
  case Operation::SignExtend16: return {left.base == Base::CodeHigh ? left : Value()};
  case Operation::ReadLane:
    return {right.isConstant() ? values.getLane(laneOf(first.registers, right)) : Value()};
  default: break;
  }
  if (operation == Operation::And && left.base == Base::CodeHigh &&
      right == Value::constant(0xffff))
    return {left};
  const std::optional<std::uint32_t> folded =
      evaluateScalar(instruction, constantIn(left), constantIn(right)).result;
  return {folded ? Value::constant(*folded) : Value()};
}

void ValueDomain::execute(Values& values, const Instruction& instruction) {
  const isa::Opcode& opcode = instruction.opcode();
  if (!instruction.isUnderstood() || opcode.has(isa::Trait::WritesAnySgpr))
    return values.forget(isa::kAllScalars);
  // Constants that are spilled to lanes are not followed, because there are many and no address
  // needs them.
  if (opcode.operation == Operation::WriteLane) {
    const Value value = values.get(instruction.source(0));
    const isa::Registers vgpr = instruction.result();
    laneHolders.insert(vgpr);
    if (const Value lane = values.get(instruction.source(1)); lane.isConstant())
      values.setLane(laneOf(vgpr, lane), value.isConstant() ? Value() : value);
    else
      values.forgetLanes([&](unsigned holder) { return holder == vgpr.first % 256U; });
    return;
  }
  // An indirect call changes nothing here, because `FunctionBuilder` still has to read the target,
  // which may be in the registers that get the return address. `forgetAcrossCall` applies that
  // write later.
  if (instruction.flow() == isa::Flow::IndirectCall)
    return;

  const isa::Registers result = instruction.result();
  std::array<Value, 2> outcome;
  Value scc;
  // The only compare that is evaluated is the signed "at least" of Tensile's long branch, whose
  // outcome `crossEdge` needs.
  if (opcode.relation == isa::Relation::AtLeast && opcode.has(isa::Trait::IsSigned)) {
    if (const std::optional<bool> holds =
            evaluateScalar(instruction, constantIn(values.get(instruction.source(0))),
                           constantIn(values.get(instruction.source(1))))
                .scc)
      scc = Value::constant(*holds ? 1 : 0);
  } else if (opcode.operation != Operation::Other && !result.isVector()) {
    outcome = evaluate(values, instruction);
  } else if (opcode.isScalarLoad() && result.count == 2) {
    outcome = pointerAt(addressOfLoad(values, instruction), *function.code);
  }
  store(values, instruction, outcome, scc);
}

// A write to a VGPR ends the values in its lanes, unless the VGPR has been saved. Compilers save
// such a VGPR to scratch or to another register, use it for other things, and bring it back before
// they read its lanes again.
void ValueDomain::touchLanes(Values& values, const Instruction& instruction) const {
  const isa::Opcode& opcode = instruction.opcode();
  if (opcode.operation == Operation::WriteLane || opcode.operation == Operation::ReadLane)
    return;
  const bool saves = opcode.operation == Operation::Move ||
                     (opcode.stores &&
                      (opcode.space == isa::Space::Scratch || opcode.space == isa::Space::Buffer));
  for (const isa::Operand operand : instruction.operands()) {
    const isa::Registers vgprs = operand.registers;
    if (vgprs.file != isa::RegisterFile::Vgpr || !laneHolders.overlaps(vgprs))
      continue;
    for (unsigned vgpr = vgprs.first; vgpr < vgprs.end(); ++vgpr) {
      if (operand.writes() && values.getLane(savedMarkOf(vgpr)) == Value())
        values.forgetLanes([&](unsigned holder) { return holder == vgpr % 256; });
      else if (!operand.writes() && saves && operand.role != isa::Role::Address)
        values.setLane(savedMarkOf(vgpr), Value::constant(1));
    }
  }
}

void ValueDomain::knownCall(Values& values, const Instruction& call, const Function& callee) {
  forgetAcrossCall(values, call, convention::clobberedBy(callee));
  if (values.hasLanes() && !convention::isKeptBy(callee))
    values.forgetLanes([&](unsigned vgpr) {
      return callee.summarized<RegisterUse>().written.contains(isa::kFirstVectorSlot + vgpr);
    });
}

void ValueDomain::unknownCall(Values& values, const Instruction& call) {
  forgetAcrossCall(values, call, convention::clobberedScalars());
}

// Tensile's long branch tests the sign of a constant distance, and has a jump for either sign. The
// edge to the jump that is not taken is ruled out, because that jump would compute an address that
// nobody meant.
bool ValueDomain::crossEdge(const Values& values, BlockId from, BlockId to) const {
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

} // namespace gcnregs::analysis
