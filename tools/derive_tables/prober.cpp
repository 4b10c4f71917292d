// Learns where an opcode's operands lie in its encoding by running LLVM's encoder for gfx7. It
// tries every register and inline constant in a register operand, and every single bit in an
// immediate. The bits that change form the operand's field, and all other bits are fixed.

#include "prober.h"

#include "isa/llvm_internals.h"
#include "isa/llvm_target.h"

#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCCodeEmitter.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/Regex.h>

#include <bit>
#include <cstring>
#include <map>

namespace gcnregs::isa::gcn1 {
namespace {

using llvm::MCOperand;

const llvm::MCInstrDesc& descriptionOf(unsigned opcode) {
  return LlvmTarget::get().instructions->get(opcode);
}

/// Whether the register can only be a source. Such registers have numbers from 251 on. LLVM also
/// accepts them as a destination, but then cuts the number to 7 bits.
bool isSourceOnly(llvm::MCRegister reg) {
  const llvm::StringRef name = LlvmTarget::get().registers->getName(reg);
  return name.starts_with("SRC_") || name == "LDS_DIRECT";
}

/// The values that a source field can hold by itself, for operands of every width.
std::vector<std::int64_t> inlineConstants() {
  std::vector<std::int64_t> values;
  for (int value = -16; value <= 64; ++value)
    values.push_back(value);
  for (const float value : {0.5F, -0.5F, 1.0F, -1.0F, 2.0F, -2.0F, 4.0F, -4.0F}) {
    values.push_back(std::bit_cast<std::uint32_t>(value));
    values.push_back(std::bit_cast<std::int64_t>(double{value}));
  }
  for (const int half : {0x3800, 0xb800, 0x3c00, 0xbc00, 0x4000, 0xc000, 0x4400, 0xc400})
    values.push_back(half);
  return values;
}

} // namespace

Prober::Prober() {
  const LlvmTarget& llvm = LlvmTarget::get();
  asmInfo = llvm.createAsmInfo();
  subtarget = llvm.createSubtarget(*processorsOf(Architecture::Gcn11).front(), "");
  context = llvm.createContext(*asmInfo, *subtarget);
  emitter.reset(llvm.target.createMCCodeEmitter(*llvm.instructions, *context));

  // LLVM's register classes hold the registers of every generation.
  const llvm::Regex known("^((VGPR|SGPR|TTMP)[0-9]+_?)+$|^(VCC|EXEC|TBA|TMA|FLAT_SCR)(_LO|_HI)?$|"
                          "^(M0|SRC_VCCZ|SRC_EXECZ|SRC_SCC|LDS_DIRECT)$");
  const llvm::Regex later("SGPR10[45]|TTMP1[2-5]|VGPR(25[6-9]|2[6-9][0-9]|[3-9][0-9]{2}|1...)$");
  for (unsigned reg = 0; reg < llvm.registers->getNumRegs(); ++reg)
    existsOnGfx7.push_back(known.match(llvm.registers->getName(reg)) &&
                           !later.match(llvm.registers->getName(reg)));
}

Prober::~Prober() = default;

Prober::Bits Prober::encode(const llvm::MCInst& inst) const {
  llvm::SmallVector<char, 16> bytes;
  llvm::SmallVector<llvm::MCFixup> fixups;
  emitter->encodeInstruction(inst, bytes, fixups, *subtarget);
  Bits bits{.size = static_cast<unsigned>(bytes.size())};
  std::memcpy(&bits.value, bytes.data(), std::min(bytes.size(), sizeof bits.value));
  return bits;
}

Prober::Bits Prober::encodeWith(llvm::MCInst inst, unsigned index, MCOperand operand) const {
  inst.getOperand(index) = operand;
  return encode(inst);
}

std::vector<llvm::MCRegister> Prober::registersOf(const llvm::MCOperandInfo& info) const {
  const LlvmTarget& llvm = LlvmTarget::get();
  const int id = llvm.instructions->getOpRegClassID(
      info, subtarget->getHwMode(llvm::MCSubtargetInfo::HwMode_RegInfo));
  std::vector<llvm::MCRegister> registers;
  if (id >= 0)
    for (const llvm::MCPhysReg reg : llvm.registers->getRegClass(id))
      if (existsOnGfx7[reg])
        registers.push_back(internals::encodedRegisterOf(reg, *subtarget));
  return registers;
}

Probed::Operand Prober::probeRegister(const llvm::MCInst& base, unsigned index) const {
  const llvm::MCOperandInfo& info = descriptionOf(base.getOpcode()).operands()[index];
  const Bits plain = encode(base);
  std::map<std::uint64_t, Choice> found;
  const bool isSource = info.OperandType >= llvm::MCOI::OPERAND_FIRST_TARGET;
  for (const llvm::MCRegister reg : registersOf(info))
    if (isSource || !isSourceOnly(reg))
      found.try_emplace(encodeWith(base, index, MCOperand::createReg(reg)).value,
                        Choice{.value = reg.id()});

  if (isSource) {
    // Any value that is no inline constant encodes as 255. A double keeps its high half.
    constexpr std::int64_t kLiteral = 0x1234;
    auto withImmediate = [&](std::int64_t value) {
      return encodeWith(base, index, MCOperand::createImm(value));
    };
    const Bits literal = withImmediate(kLiteral);
    const std::uint64_t ownBits = llvm::maxUIntN(8 * plain.size);
    static const std::vector<std::int64_t> constants = inlineConstants();
    for (const std::int64_t value : constants)
      if (const Bits bits = withImmediate(value); ((bits.value ^ literal.value) & ownBits) != 0)
        found.try_emplace(bits.value, Choice{.kind = Choice::Kind::Constant, .value = value});
    if (literal.size > plain.size)
      found.try_emplace(
          literal.value & ownBits,
          Choice{.kind = Choice::Kind::Literal, .value = literal.value >> 32 == kLiteral ? 0 : 32});
  }

  std::uint64_t changed = 0;
  for (const auto& [bits, choice] : found)
    changed |= bits ^ plain.value;
  const int shift = changed == 0 ? 0 : std::countr_zero(changed);
  Probed::Operand operand{{.operand = static_cast<std::uint8_t>(index),
                           .shift = static_cast<std::uint8_t>(shift),
                           .width = static_cast<std::uint8_t>(std::bit_width(changed >> shift))},
                          {}};
  for (auto [bits, choice] : found) {
    choice.bits = static_cast<std::uint16_t>((bits >> shift) & llvm::maxUIntN(operand.field.width));
    operand.choices.push_back(choice);
  }
  return operand;
}

void Prober::probeImmediate(const llvm::MCInst& base, unsigned index, Probed& probed) const {
  const std::uint64_t plain = encode(base).value;
  for (std::uint8_t bit = 0; bit < 32; ++bit) {
    const std::uint64_t changed =
        encodeWith(base, index, MCOperand::createImm(std::int64_t{1} << bit)).value ^ plain;
    if (changed == 0)
      continue;
    const auto shift = static_cast<std::uint8_t>(std::countr_zero(changed));
    BitField* last = probed.operands.empty() ? nullptr : &probed.operands.back().field;
    if (last != nullptr && last->operand == index && last->shift + last->width == shift &&
        last->valueShift + last->width == bit)
      ++last->width;
    else
      probed.operands.push_back({{static_cast<std::uint8_t>(index), shift, 1, bit}, {}});
  }
}

Probed Prober::probe(unsigned opcode) {
  const llvm::MCInstrDesc& description = descriptionOf(opcode);
  llvm::MCInst base;
  base.setOpcode(opcode);
  for (const llvm::MCOperandInfo& info : description.operands()) {
    const std::vector<llvm::MCRegister> registers = registersOf(info);
    base.addOperand(registers.empty() ? MCOperand::createImm(0)
                                      : MCOperand::createReg(registers.front()));
  }

  const Bits plain = encode(base);
  Probed probed{opcode, plain.size, llvm::maxUIntN(8 * plain.size), 0, {}};
  for (unsigned index = 0; index < base.getNumOperands(); ++index) {
    if (base.getOperand(index).isImm()) {
      probeImmediate(base, index, probed);
      continue;
    }
    // Either operand of a tied pair may hold the field. The decoder fills in the first operand, and
    // copies it to the second.
    Probed::Operand operand = probeRegister(base, index);
    const int tie = description.getOperandConstraint(index, llvm::MCOI::TIED_TO);
    if (tie >= 0)
      operand.field.operand = static_cast<std::uint8_t>(tie);
    if (tie < 0 || operand.field.width != 0)
      probed.operands.push_back(std::move(operand));
  }
  for (const Probed::Operand& operand : probed.operands)
    probed.fixedMask &= ~(llvm::maxUIntN(operand.field.width) << operand.field.shift);
  probed.fixedBits = plain.value & probed.fixedMask;
  return probed;
}

} // namespace gcnregs::isa::gcn1
