#include "isa/describe.h"

#include "isa/llvm_internals.h"
#include "isa/llvm_target.h"
#include "isa/registers.h"

#include <llvm/MC/MCExpr.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/Support/MathExtras.h>

namespace gcnregs::isa {
namespace {

const llvm::MCInstrDesc& descriptionOf(const llvm::MCInst& inst) {
  return LlvmTarget::get().instructions->get(inst.getOpcode());
}

/// The decoder may give more or fewer operands than the description lists.
unsigned operandCount(const llvm::MCInst& inst) {
  return std::min(inst.getNumOperands(), descriptionOf(inst).getNumOperands());
}

/// `null` reads as 0.
bool isNull(llvm::MCRegister reg) {
  return llvm::StringRef(LlvmTarget::get().registers->getName(reg)).starts_with("SGPR_NULL");
}

/// Slots go by an operand's role, not its position: a DS store's data is in the second.
std::uint8_t bankSlotOf(const llvm::MCInstrDesc& description, unsigned index) {
  const auto [first, second] = llvm::AMDGPU::getVGPRLoweringOperandTables(description);
  const llvm::AMDGPU::OpName name =
      llvm::AMDGPU::getOperandIdxName(description.Opcode, static_cast<std::int16_t>(index));
  for (std::uint8_t slot = 0; first != nullptr && slot < 4; ++slot)
    if (first[slot] == name || (second != nullptr && second[slot] == name))
      return slot;
  return Operand::kNoSlot;
}

} // namespace

const OpcodeFacts& Describer::facts(unsigned opcode) {
  auto [entry, isNew] = factsByOpcode.try_emplace(opcode);
  if (isNew)
    entry->second = factsOf(LlvmTarget::get().instructions->getName(opcode));
  return entry->second;
}

Registers Describer::registers(llvm::MCRegister reg) {
  auto [entry, isNew] = registersById.try_emplace(reg.id());
  if (isNew && reg.isValid())
    entry->second = registersNamed(LlvmTarget::get().registers->getName(reg));
  return entry->second;
}

void Describer::addExplicitOperands(const llvm::MCInst& inst, OperandList& operands) {
  const llvm::MCInstrDesc& description = descriptionOf(inst);
  for (unsigned index = 0, count = operandCount(inst); index < count; ++index) {
    // A tied source can decode as the wrong register, so the result it is tied to is read.
    const int tie = description.getOperandConstraint(index, llvm::MCOI::TIED_TO);
    const unsigned holder = tie < 0 ? index : static_cast<unsigned>(tie);
    if (!inst.getOperand(holder).isReg())
      continue;
    Operand operand{.registers = registers(inst.getOperand(holder).getReg()),
                    .access = index < description.getNumDefs() ? Access::Write : Access::Read};
    if (hardware.addressableVgprs > 256 && operand.registers.file == RegisterFile::Vgpr)
      operand.bankSlot = bankSlotOf(description, holder);
    // A result of `null` keeps its place, so that the first operand is always the result.
    if (operand.registers.count != 0 || index == 0)
      operands.push_back(operand);
  }
}

void Describer::addImplicitOperands(const llvm::MCInst& inst, OperandList& operands) {
  const llvm::MCInstrDesc& description = descriptionOf(inst);
  const OpcodeFacts opcode = facts(inst.getOpcode());
  auto add = [&](llvm::MCPhysReg reg, Access access) {
    Registers implied = registers(reg);
    // LLVM lists FLAT_SCRATCH for every flat instruction, whatever memory it reaches.
    if (implied.count == 0 || implied.contains(Special::FlatScratchLo))
      return;
    // A compare that names its result leaves VCC alone, though its SDWA form still lists it.
    if (opcode.isCompare && description.getNumDefs() > 0 && implied.contains(Special::VccLo))
      return;
    if (waveSize == 32)
      implied.count = 1; // LLVM lists the pairs VCC and EXEC in both wave sizes.
    operands.push_back({.registers = implied, .access = access});
  };
  for (const llvm::MCPhysReg reg : description.implicit_defs())
    add(reg, Access::Write);
  for (const llvm::MCPhysReg reg : description.implicit_uses())
    add(reg, Access::Read);
}

std::array<Source, 2> Describer::sourcesOf(const llvm::MCInst& inst) {
  std::array<Source, 2> sources;
  unsigned index = descriptionOf(inst).getNumDefs();
  for (Source& source : sources) {
    if (index >= operandCount(inst))
      break;
    const llvm::MCOperand& operand = inst.getOperand(index++);
    if (operand.isReg() && isNull(operand.getReg()))
      source.isConstant = true;
    else if (operand.isReg())
      source.registers = registers(operand.getReg());
    else // A literal that could have been an inline constant decodes as an expression.
      source.isConstant = operand.isExpr() ? operand.getExpr()->evaluateAsAbsolute(source.constant)
                                           : operand.evaluateAsConstantImm(source.constant);
    if (facts(inst.getOpcode()).hasSimm16)
      source.constant = llvm::SignExtend64<16>(source.constant);
  }
  return sources;
}

Instruction Describer::describe(const MachineInstruction& decoded, const Words& words,
                                OperandList& operands) {
  const OpcodeFacts opcode = facts(decoded.inst.getOpcode());
  Instruction instruction;
  instruction.size = static_cast<std::uint8_t>(decoded.size);
  instruction.understood = true;
  instruction.flow = opcode.flow;
  instruction.operation = opcode.operation;
  if (opcode.operation != Operation::Other || opcode.flow != Flow::Next)
    instruction.sources = sourcesOf(decoded.inst);
  if (opcode.operation == Operation::ScalarLoad && hardware.generation < 8)
    instruction.sources[1].constant *= 4; // SMRD counts in dwords.

  instruction.displacement = 4 * llvm::SignExtend64<16>(words[0]);
  if (const Source& source = instruction.sources[0]; opcode.addsToPc && source.isConstant) {
    instruction.flow = Flow::Branch;
    instruction.displacement =
        decoded.size == 8 ? llvm::SignExtend64<32>(source.constant) : source.constant;
  }

  addExplicitOperands(decoded.inst, operands);
  addImplicitOperands(decoded.inst, operands);
  instruction.operands = operands;
  for (const Operand& operand : operands)
    instruction.footprint.add(operand.registers);
  instruction.footprint.flatScratch |= opcode.usesFlatScratch;
  // Before gfx10 an image instruction does not encode how many address registers it reads.
  instruction.footprint.lowerBound =
      opcode.indexesRegisters || (opcode.isImage && hardware.generation < 10);
  return instruction;
}

} // namespace gcnregs::isa
