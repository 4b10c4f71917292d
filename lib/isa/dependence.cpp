// Works out which bits of an instruction's result can depend on given bits of an input. For moves,
// bitwise operations and constant shifts, the mask of input bits is pushed through the operation.
// For most others, every result bit is taken to depend on the input. There is no state. The
// operations follow the pseudo-code in AMD's ISA manuals.

#include "isa/dependence.h"

#include <optional>

namespace gcnregs::isa {
namespace {

constexpr std::uint32_t kAllBits = ~0U;

constexpr Dependence wholly(bool depends) { return {depends ? kAllBits : 0}; }

std::optional<std::uint64_t> constantSource(const Instruction& instruction, unsigned index) {
  const Source source = instruction.source(index);
  return source.isConstant ? std::optional<std::uint64_t>(source.constant) : std::nullopt;
}

/// The bit positions at which flipping source `input` of a `v_bitop3` can change the result, given
/// the truth table and any constant sources.
std::uint64_t bitsThatMatterTo3(const Instruction& instruction, unsigned input) {
  const unsigned table = instruction.form->truthTable;
  auto weightOf = [](unsigned source) { return 4U >> source; };
  std::uint64_t bits = 0;
  for (unsigned row = 0; row < 8; ++row) {
    std::uint64_t possible =
        ((table >> row ^ table >> (row ^ weightOf(input))) & 1) != 0 ? ~0ULL : 0;
    for (unsigned source = 0; source < 3; ++source)
      if (const auto constant = constantSource(instruction, source))
        possible &= (row & weightOf(source)) != 0 ? *constant : ~*constant;
    bits |= possible;
  }
  return bits;
}

/// The result bits that `bits` of a source reach in a shift or bit-field extract by the constant
/// `other`. Returns nothing for other operations, or if `source` is not the shifted value.
std::optional<std::uint64_t> shiftBits(const Instruction& instruction, unsigned source,
                                       std::uint64_t bits, std::uint64_t other) {
  if (source != (instruction.opcode().has(Trait::AmountComesFirst) ? 1U : 0U))
    return std::nullopt;
  const unsigned width = 32 * instruction.result().count;
  const unsigned amount = other & (width - 1) & 63;
  switch (instruction.operation()) {
  case Operation::ShiftLeft: return bits << amount;
  case Operation::ShiftRight: return bits >> amount;
  case Operation::ShiftRightSigned:
    return width == 32 ? static_cast<std::uint32_t>(static_cast<std::int32_t>(bits) >> amount)
                       : static_cast<std::uint64_t>(static_cast<std::int64_t>(bits) >> amount);
  case Operation::ExtractBits: {
    // `s_bfe` packs the field's width into the high half of its offset operand.
    const bool isScalar = instruction.opcode().unit == Unit::Scalar;
    const auto size = isScalar ? other >> 16 & 0x7f : constantSource(instruction, 2);
    if (!size)
      return std::nullopt;
    return bits >> amount &
           ((1ULL << (isScalar ? std::min<std::uint64_t>(*size, 32) : *size & 31)) - 1);
  }
  default: return std::nullopt;
  }
}

/// The result bits that `bits` of a source reach, for operations that handle each bit separately.
/// Returns nothing for any other operation.
std::optional<std::uint64_t> moveBits(const Instruction& instruction, unsigned source,
                                      std::uint64_t bits) {
  const std::optional<std::uint64_t> other = constantSource(instruction, source == 0 ? 1 : 0);
  switch (instruction.operation()) {
  case Operation::Move:
  case Operation::Select:
  case Operation::Not:
  case Operation::Xor:
  case Operation::Xnor: return bits;
  case Operation::And: return bits & other.value_or(~0ULL);
  case Operation::Or: return bits & ~other.value_or(0);
  case Operation::AndNot: return other ? bits & (source == 0 ? ~*other : *other) : bits;
  case Operation::OrNot: return other ? bits & (source == 0 ? *other : ~*other) : bits;
  case Operation::BitOp3: return bits & bitsThatMatterTo3(instruction, source);
  default: return other ? shiftBits(instruction, source, bits, *other) : std::nullopt;
  }
}

/// Whether the result is the same for every value of `input`, as for `x` in `x ^ x` or `x * 0`.
bool isIrrelevant(const Instruction& instruction, const Operand& input) {
  const Opcode& opcode = instruction.opcode();
  if (input.role > Role::Source1)
    return false;
  if (opcode.has(Trait::CancelsItself) && !opcode.isDpp && !opcode.isSdwa &&
      instruction.source(0).registers == instruction.source(1).registers)
    return true;
  return opcode.has(Trait::IgnoresSources) ||
         ((instruction.operation() == Operation::Multiply ||
           instruction.operation() == Operation::MultiplyHigh) &&
          (constantSource(instruction, 0) == 0U || constantSource(instruction, 1) == 0U));
}

bool isAlternative(const Instruction& instruction, const Operand& input) {
  const Opcode& opcode = instruction.opcode();
  const Operation operation = instruction.operation();
  if (operation == Operation::Select)
    return input.role <= Role::Source1;
  // Compilers shift a register pair right even when they have defined only the half that they go on
  // to use, so either half may be undefined.
  if (operation == Operation::ShiftRight || operation == Operation::ShiftRightSigned)
    return input.registers.count == 2;
  Role chooser = opcode.has(Trait::FirstChooses) ? Role::Source0 : Role::Source2;
  if (opcode.has(Trait::SecondChooses))
    chooser = Role::Source1;
  return opcode.has(Trait::Blends) && !input.isImplicit && input.role != chooser;
}

Dependence dependenceInDual(const Instruction& instruction, const Operand& input,
                            const Operand& result) {
  const bool selects = result.isInSecond ? instruction.opcode().has(Trait::SecondSelects)
                                         : instruction.operation() == Operation::Select;
  // The implicit VCC is the condition of a select, so it affects only a half of the dual
  // instruction that is a select.
  if (input.isImplicit)
    return wholly(selects);
  return wholly(input.isInSecond == result.isInSecond && !selects);
}

Dependence dependenceInPacked(const Instruction& instruction, const Piece& input,
                              const Piece& result) {
  const auto source = static_cast<unsigned>(input.operand.role);
  const unsigned selectors = instruction.form->sources.at(source).selectors;
  if (instruction.opcode().has(Trait::PackedMove))
    return wholly(source == result.index);
  return wholly((selectors >> result.index & 1) == input.index);
}

std::optional<Dependence> dependenceByBits(const Instruction& instruction, const Piece& input,
                                           std::uint32_t bits, const Piece& result) {
  // SDWA and 16-bit operands also move bits. Those moves are not modelled, so all bits of such an
  // input count.
  const bool isPlain = !instruction.opcode().isSdwa && input.operand.half == Half::None;
  const std::uint64_t placed = std::uint64_t{isPlain ? bits : kAllBits} << (32 * input.index);
  std::optional<std::uint64_t> moved =
      moveBits(instruction, static_cast<unsigned>(input.operand.role), placed);
  if (!moved)
    return std::nullopt;
  *moved &= instruction.result().count == 1 ? kAllBits : ~0ULL;
  const bool alternative = isAlternative(instruction, input.operand);
  if (result.operand.registers != instruction.result() || !isPlain)
    return Dependence{*moved != 0 ? kAllBits : 0, alternative};
  return Dependence{static_cast<std::uint32_t>(*moved >> (32 * (result.index & 1))), alternative,
                    true};
}

} // namespace

Dependence dependenceOf(const Instruction& instruction, const Piece& input, std::uint32_t bits,
                        const Piece& result) {
  const Opcode& opcode = instruction.opcode();
  const Role role = input.operand.role;
  if (opcode.space != Space::None || instruction.flow() != Flow::Next ||
      isIrrelevant(instruction, input.operand))
    return {};
  if (opcode.format == Format::Vopd)
    return dependenceInDual(instruction, input.operand, result.operand);
  if ((opcode.has(Trait::PackedF32) || opcode.has(Trait::PackedMove)) && role <= Role::Source2)
    return dependenceInPacked(instruction, input, result);

  // A secondary result (a carry, SCC or EXEC) depends on every bit of the named result.
  const bool isNamedResult = result.operand.registers == instruction.result();
  const bool chooses = instruction.operation() == Operation::Select && role > Role::Source1;
  const bool alternative = isAlternative(instruction, input.operand);
  if (role <= Role::Source2 && input.index < 2 && !chooses)
    if (const std::optional<Dependence> moved = dependenceByBits(instruction, input, bits, result))
      return *moved;
  const bool staysAbove =
      opcode.has(Trait::CarriesUp) && isNamedResult && input.index > result.index;
  return {staysAbove ? 0 : kAllBits, alternative};
}

} // namespace gcnregs::isa
