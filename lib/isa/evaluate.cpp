// Folds scalar instructions whose sources are constants. The analyses of values and of path
// conditions both use this, so that an instruction has one meaning. The meanings are those of the
// pseudo-code in AMD's ISA manuals, "Scalar ALU Operations".

#include "isa/evaluate.h"

#include <bit>

namespace gcnregs::isa {
namespace {

bool compareHolds(const Opcode& opcode, std::uint32_t left, std::uint32_t right) {
  if (opcode.has(Trait::TestsBit))
    return ((left >> (right & 31) & 1) == 0) == (opcode.relation == Relation::Equal);
  right = comparedConstantOf(opcode, right);
  const std::uint32_t signBit = opcode.has(Trait::IsSigned) ? 0x80000000 : 0;
  Relation outcome = Relation::Equal;
  if (left != right)
    outcome = (left ^ signBit) < (right ^ signBit) ? Relation::Less : Relation::Greater;
  return (static_cast<unsigned>(opcode.relation) & static_cast<unsigned>(outcome)) != 0;
}

/// The outcome of an instruction that sets SCC if its result is not zero.
ScalarOutcome withZeroTest(std::uint32_t result) { return {result, result != 0}; }

} // namespace

std::uint32_t comparedConstantOf(const Opcode& compare, std::uint32_t constant) {
  return compare.format == Format::Sopk && !compare.has(Trait::IsSigned) ? constant & 0xffff
                                                                         : constant;
}

ScalarOutcome evaluateScalar(const Instruction& instruction, std::optional<std::uint32_t> first,
                             std::optional<std::uint32_t> second) {
  const Opcode& opcode = instruction.opcode();
  if (!first || opcode.unit != Unit::Scalar || instruction.result().count > 1)
    return {};
  const std::uint32_t left = *first;
  switch (instruction.operation()) {
  case Operation::Move: return {left, std::nullopt};
  case Operation::Not: return withZeroTest(~left);
  case Operation::Absolute:
    return withZeroTest(std::bit_cast<std::int32_t>(left) < 0 ? -left : left);
  default: break;
  }
  if (!second)
    return {};
  const std::uint32_t right = *second;
  if (opcode.relation != Relation::None)
    return {std::nullopt, compareHolds(opcode, left, right)};
  switch (instruction.operation()) {
  case Operation::Add: return {left + right, left + right < left};
  case Operation::AddSigned: return {left + right, std::nullopt};
  case Operation::Subtract: return {left - right, std::nullopt};
  case Operation::Multiply: return {left * right, std::nullopt};
  case Operation::And: return withZeroTest(left & right);
  case Operation::AndNot: return withZeroTest(left & ~right);
  case Operation::Or: return withZeroTest(left | right);
  case Operation::OrNot: return withZeroTest(left | ~right);
  case Operation::Xor: return withZeroTest(left ^ right);
  case Operation::Xnor: return withZeroTest(~(left ^ right));
  case Operation::ShiftLeft: return withZeroTest(left << (right & 31));
  case Operation::ShiftRight: return withZeroTest(left >> (right & 31));
  case Operation::ShiftRightSigned:
    return withZeroTest(std::bit_cast<std::int32_t>(left) >> (right & 31));
  default: return {};
  }
}

} // namespace gcnregs::isa
