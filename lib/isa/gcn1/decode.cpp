#include "isa/gcn1/decode.h"

#include "isa/gcn1/table.h"
#include "isa/llvm_target.h"
#include "isa/operand_names.h"
#include "isa/registers.h"

#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/Support/MathExtras.h>

#include <bit>

namespace gcnregs::isa::gcn1 {
namespace {

using llvm::MCOperand;

std::optional<MachineInstruction> decodeAs(const Encoding& encoding, std::uint64_t bits) {
  const llvm::MCInstrDesc& description = LlvmTarget::get().instructions->get(encoding.opcode);
  MachineInstruction decoded{.inst = {}, .size = encoding.size};
  llvm::MCInst& inst = decoded.inst;
  inst.setOpcode(encoding.opcode);
  for (unsigned index = 0; index < description.getNumOperands(); ++index)
    inst.addOperand(MCOperand::createImm(0));

  for (const BitField& field : fieldsOf(encoding)) {
    const auto value =
        static_cast<std::int64_t>((bits >> field.shift) & llvm::maxUIntN(field.width));
    MCOperand& operand = inst.getOperand(field.operand);
    if (field.choiceCount == 0) {
      operand.setImm(operand.getImm() | (value << field.valueShift));
      continue;
    }
    const std::span<const Choice> choices = choicesOf(field);
    const auto choice = std::ranges::lower_bound(choices, value, {}, &Choice::bits);
    if (choice == choices.end() || choice->bits != value)
      return std::nullopt;
    if (choice->kind == Choice::Kind::Register) {
      operand = MCOperand::createReg(static_cast<unsigned>(choice->value));
    } else if (choice->kind == Choice::Kind::Constant) {
      operand.setImm(choice->value);
    } else {
      operand.setImm(static_cast<std::int64_t>(std::uint64_t{llvm::Hi_32(bits)} << choice->value));
      decoded.size = 8;
    }
  }
  for (unsigned index = 0; index < description.getNumOperands(); ++index)
    if (const int tie = description.getOperandConstraint(index, llvm::MCOI::TIED_TO); tie >= 0)
      inst.getOperand(index) = inst.getOperand(tie);
  // For an atomic that returns a value, the GLC bit is part of the opcode.
  if (const auto policy = indexOfOperand(encoding.opcode, OperandName::Cpol);
      policy && LlvmTarget::get().instructions->getName(encoding.opcode).contains("_RTN"))
    inst.getOperand(*policy).setImm(inst.getOperand(*policy).getImm() | 1);
  return decoded;
}

/// LLVM has an image opcode for each width of the data, and they all encode alike.
bool hasRightDataWidth(const llvm::MCInst& inst, std::uint32_t word) {
  const LlvmTarget& llvm = LlvmTarget::get();
  const llvm::StringRef name = llvm.instructions->getName(inst.getOpcode());
  if (!name.starts_with("IMAGE_"))
    return true;
  // Each bit of the field DMASK enables one channel, which takes one register.
  const unsigned channels = name.contains("GATHER4") ? 4 : std::popcount(word & 0xf00);
  // With the flag TFE or LWE, the instruction also returns an error status in one more register.
  const unsigned status = (word & 0x30000) != 0 ? 1 : 0;
  return registersNamed(llvm.registers->getName(inst.getOperand(0).getReg())).count ==
         std::max(channels, 1U) + status;
}

} // namespace

std::optional<MachineInstruction> decode(const Hardware& hardware, const Words& words) {
  const std::uint64_t bits = llvm::Make_64(words[1], words[0]);
  for (const Encoding& encoding :
       std::ranges::equal_range(encodings(), keyOf(words[0]), {}, &Encoding::key)) {
    const bool exists = hardware.generation == 6 ? encoding.onGfx6 : encoding.onGfx7;
    if (!exists || ((bits ^ encoding.bits) & encoding.mask) != 0)
      continue;
    if (auto decoded = decodeAs(encoding, bits);
        decoded && hasRightDataWidth(decoded->inst, words[0]))
      return decoded;
  }
  return std::nullopt;
}

} // namespace gcnregs::isa::gcn1
