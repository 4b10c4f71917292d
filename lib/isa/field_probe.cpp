// The decoder may share one form between instructions only if the bits in which they differ do
// nothing but number a register. This file finds such bits by experiment: it sets bits in a field,
// has LLVM decode the words again, and checks that only register numbers changed, and by the
// expected amount. The answers are cached by opcode and field.

#include "isa/field_probe.h"

#include "isa/llvm_target.h"

#include <llvm/MC/MCInstrInfo.h>

namespace gcnregs::isa {
namespace {

constexpr unsigned kMostOperands = 32;

std::uint32_t literalOperandsOf(const llvm::MCInst& inst) {
  constexpr std::uint64_t kValue = FieldProbe::kLiteral;
  std::uint32_t operands = 0;
  for (unsigned index = 0; index < std::min(inst.getNumOperands(), kMostOperands); ++index)
    if (const llvm::MCOperand& operand = inst.getOperand(index);
        operand.isImm() && llvm::is_contained({kValue, kValue << 32, kValue & 0xffff},
                                              static_cast<std::uint64_t>(operand.getImm())))
      operands |= 1U << index;
  return operands;
}

bool isSame(const llvm::MCOperand& left, const llvm::MCOperand& right) {
  if (left.isReg())
    return right.isReg() && left.getReg() == right.getReg();
  return left.isImm() ? right.isImm() && left.getImm() == right.getImm() : right.isExpr();
}

} // namespace

std::uint32_t FieldProbe::operandsMovedBy(FieldLayout field, std::uint8_t amount, Words words,
                                          const llvm::MCInst& inst) {
  words.at(field.word) |= std::uint32_t{amount} << field.shift;
  const std::optional<MachineInstruction> other = disassembler.decode(bytesOf(words));
  if (!other || other->inst.getOpcode() != inst.getOpcode() ||
      other->inst.getNumOperands() != inst.getNumOperands())
    return 0;
  const llvm::MCInstrDesc& description = LlvmTarget::get().instructions->get(inst.getOpcode());
  std::uint32_t moved = 0;
  for (unsigned index = 0; index < inst.getNumOperands(); ++index) {
    const llvm::MCOperand& before = inst.getOperand(index);
    const llvm::MCOperand& after = other->inst.getOperand(index);
    if (isSame(before, after) || description.getOperandConstraint(index, llvm::MCOI::TIED_TO) >= 0)
      continue;
    if (!before.isReg() || !after.isReg() || index >= kMostOperands)
      return 0;
    Describer::Register expected = describer.registerOf(before.getReg());
    expected.registers.first += amount;
    const Describer::Register found = describer.registerOf(after.getReg());
    if (found.registers != expected.registers || found.half != expected.half)
      return 0;
    moved |= 1U << index;
  }
  return moved;
}

FieldProbe::FieldUse FieldProbe::useOf(FieldLayout field, std::uint8_t candidates,
                                       const Words& words, const llvm::MCInst& inst) {
  // Two bits of an SDWA word say whether the sources are SGPRs. They change what a field means, so
  // they are part of the cache key.
  constexpr std::uint32_t kSdwaScalarBits = 0x80800000;
  const std::uint32_t variant = opcodeOf(inst.getOpcode()).isSdwa ? words[1] & kSdwaScalarBits : 0;
  const auto [entry, isNew] = uses.try_emplace(
      {inst.getOpcode(), variant | field.word << 16 | field.shift << 8 | candidates});
  FieldUse& use = entry->second;
  if (!isNew)
    return use;
  // Decoding is slow, so bits are tried in groups. The middle bits work for every register, and
  // many fields are unused. Any of the others can fail: alignment may require the low bits to be
  // clear, and the highest bit may select a half of a register.
  const auto middle = static_cast<std::uint8_t>(candidates & 0x3c);
  use.operands = operandsMovedBy(field, middle, words, inst);
  if (use.operands == 0)
    return use;
  use.bits = middle;
  for (const unsigned group : {0xc3, 0x42, 0x01, 0x02, 0x40, 0x80})
    if (const auto bits = static_cast<std::uint8_t>(group & candidates & ~use.bits);
        bits != 0 && operandsMovedBy(field, bits, words, inst) == use.operands)
      use.bits |= bits;
  return use;
}

bool FieldProbe::ignoresImmediate(const Layout& layout, Words words, const llvm::MCInst& inst) {
  const auto [entry, isNew] = immediates.try_emplace(inst.getOpcode());
  if (isNew) {
    words.at(layout.immediateWord) |= layout.immediateMask << layout.immediateShift;
    const std::optional<MachineInstruction> other = disassembler.decode(bytesOf(words));
    entry->second = other && other->inst.getOpcode() == inst.getOpcode();
  }
  return entry->second;
}

bool FieldProbe::areAll(std::uint32_t operands, bool vectors, const llvm::MCInst& inst) {
  for (; operands != 0; operands &= operands - 1) {
    const unsigned index = std::countr_zero(operands);
    if (index >= inst.getNumOperands() || !inst.getOperand(index).isReg())
      return false;
    const Registers registers = describer.registerOf(inst.getOperand(index).getReg()).registers;
    if (vectors ? !registers.isVector() : registers.file != RegisterFile::Sgpr)
      return false;
  }
  return true;
}

std::optional<FieldProbe::Result> FieldProbe::probe(const Layout& layout, const Words& words,
                                                    const MachineInstruction& decoded) {
  const llvm::MCInst& inst = decoded.inst;
  const Opcode& opcode = opcodeOf(inst.getOpcode());
  const unsigned size = 4 * layout.words;
  if (opcode.has(Trait::IsPrefix) || opcode.has(Trait::AddsToPc) ||
      opcode.operation == Operation::SetHardwareRegister || opcode.has(Trait::GetsHardwareRegister))
    return std::nullopt;
  Result result;
  if (decoded.size != size) {
    result.variables.literalOperands = literalOperandsOf(inst);
    if (decoded.size != size + 4 || result.variables.literalOperands == 0)
      return std::nullopt;
  }
  result.variables.hasImmediate =
      layout.immediateMask != 0 && ignoresImmediate(layout, words, inst);
  // The effect of a move to EXEC depends on the constant, so such moves cannot share a form.
  const bool takesConstant = decoded.size != size || result.variables.hasImmediate;
  if (takesConstant && opcode.operation == Operation::Move && inst.getOperand(0).isReg() &&
      describer.registerOf(inst.getOperand(0).getReg()).registers.isExec())
    return std::nullopt;

  for (const auto [index, field] : llvm::enumerate(layout.fields)) {
    const std::uint8_t candidates = kNumberBits.at(static_cast<size_t>(field.kind))
                                        .at(words.at(field.word) >> field.shift & 0x1ff);
    const FieldUse use = candidates != 0 ? useOf(field, candidates, words, inst) : FieldUse();
    // Accept the field only if its operands are in the expected register file. A vector field that
    // holds an SGPR, such as a compare's result, may also encode VCC or EXEC.
    if (areAll(use.operands, candidates > 0x7f, inst)) {
      result.variables.operandsOfField.at(index) = use.operands;
      result.numberBits.at(index) = use.bits;
    }
  }
  return result;
}

} // namespace gcnregs::isa
