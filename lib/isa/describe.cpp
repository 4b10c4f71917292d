#include "isa/describe.h"

#include "isa/data_flow.h"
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

std::optional<std::int64_t> Description::immediate(OperandName name) const {
  const std::optional<unsigned> index = indexOfOperand(inst.getOpcode(), name);
  if (!index || *index >= inst.getNumOperands() || !inst.getOperand(*index).isImm())
    return std::nullopt;
  return inst.getOperand(*index).getImm();
}

Describer::Register Describer::registerOf(llvm::MCRegister reg) {
  auto [entry, isNew] = registersById.try_emplace(reg.id());
  if (isNew && reg.isValid()) {
    const llvm::StringRef name = LlvmTarget::get().registers->getName(reg);
    entry->second = {registersNamed(name), name.ends_with("_LO16") || name.ends_with("_HI16"),
                     name.starts_with("SGPR_NULL")};
  }
  return entry->second;
}

void Describer::addExplicitOperands(Description& description) {
  const llvm::MCInst& inst = description.inst;
  const llvm::MCInstrDesc& desc = descriptionOf(inst);
  for (unsigned index = 0, count = operandCount(inst); index < count; ++index) {
    // A tied source can decode as the wrong register, so the result it is tied to is read.
    const int tie = desc.getOperandConstraint(index, llvm::MCOI::TIED_TO);
    const unsigned holder = tie < 0 ? index : static_cast<unsigned>(tie);
    const Register reg =
        inst.getOperand(holder).isReg() ? registerOf(inst.getOperand(holder).getReg()) : Register();
    if (reg.registers.count == 0)
      continue;
    Description::Entry operand{
        {reg.registers}, nameOfOperand(inst.getOpcode(), index), static_cast<std::uint8_t>(index)};
    if (index < desc.getNumDefs())
      operand.access = reg.isHalf ? Access::Merge : Access::Write;
    if (index == 0 && operand.writes())
      description.instruction.result = reg.registers;
    if (hardware.addressableVgprs > 256 && reg.registers.file == RegisterFile::Vgpr)
      operand.bankSlot = bankSlotOf(desc, holder);

    // LLVM ties a source to the result also where the old value is merely kept.
    const bool isKept = operand.name == OperandName::Old || operand.name == OperandName::VdstIn ||
                        (description.facts.has(Trait::Memory) && !desc.mayStore());
    if (tie == 0 && isKept)
      description.operands.front().access = Access::Merge;
    else
      description.operands.push_back(operand);
  }
}

void Describer::addImplicitOperands(Description& description, const Words& words) {
  const llvm::MCInstrDesc& desc = descriptionOf(description.inst);
  const OpcodeFacts& opcode = description.facts;
  auto push = [&](Registers registers, Access access) {
    description.operands.push_back({{registers, access}, OperandName::Other, 0xff, true});
  };
  auto add = [&](llvm::MCPhysReg reg, Access access) {
    Registers implied = registerOf(reg).registers;
    // LLVM lists FLAT_SCRATCH for every flat instruction, whatever memory it reaches.
    if (implied.count == 0 || implied.contains(Special::FlatScratchLo) ||
        (implied.contains(Special::ExecLo) && access == Access::Read))
      return;
    // A compare that names its result leaves VCC alone, though its SDWA form still lists it.
    if (opcode.isCompare && desc.getNumDefs() > 0 && implied.contains(Special::VccLo))
      return;
    if (waveSize == 32)
      implied.count = 1; // LLVM lists the pairs VCC and EXEC in both wave sizes.
    push(implied, access);
  };
  for (const llvm::MCPhysReg reg : desc.implicit_defs())
    add(reg, Access::Write);
  for (const llvm::MCPhysReg reg : desc.implicit_uses())
    add(reg, Access::Read);

  constexpr unsigned kFlatScratchLoId = 20; // RDNA ISA manual, "Hardware Register Values"
  if (opcode.has(Trait::SetsHardwareRegister) && hardware.generation == 10 &&
      (words[0] & 0x3f) == kFlatScratchLoId)
    push(registersOf(Special::FlatScratchLo), Access::Write);
}

Source Describer::sourceAt(const Description& description, std::optional<unsigned> index) {
  Source source;
  if (!index || *index >= operandCount(description.inst))
    return source;
  const llvm::MCOperand& operand = description.inst.getOperand(*index);
  if (operand.isReg()) {
    source.registers = registerOf(operand.getReg()).registers;
    source.isConstant = registerOf(operand.getReg()).isNull; // `null` reads as 0.
  } else { // A literal that could have been an inline constant decodes as an expression.
    source.isConstant = operand.isExpr() ? operand.getExpr()->evaluateAsAbsolute(source.constant)
                                         : operand.evaluateAsConstantImm(source.constant);
  }
  if (description.facts.hasSimm16)
    source.constant = llvm::SignExtend64<16>(source.constant);
  return source;
}

void Describer::addSources(Description& description, const Words& words) {
  Instruction& instruction = description.instruction;
  const unsigned opcode = description.inst.getOpcode();
  auto named = [&](OperandName name) {
    return sourceAt(description, indexOfOperand(opcode, name));
  };
  if (instruction.operation == Operation::ScalarLoad) {
    const bool hasRegisterOffset = indexOfOperand(opcode, OperandName::Soffset).has_value();
    instruction.sources = {named(OperandName::Sbase),
                           hasRegisterOffset ? named(OperandName::Soffset) : Source{{}, true}};
    // SMRD counts in dwords.
    instruction.displacement =
        named(OperandName::Offset).constant * (hardware.generation < 8 ? 4 : 1);
  } else if (description.facts.has(Trait::Buffer)) {
    instruction.sources[0] = named(OperandName::Srsrc);
  } else if (indexOfOperand(opcode, OperandName::Src0Modifiers)) {
    instruction.sources = {named(OperandName::Src0), named(OperandName::Src1)};
  } else {
    const unsigned first = descriptionOf(description.inst).getNumDefs();
    instruction.sources = {sourceAt(description, first), sourceAt(description, first + 1)};
    instruction.displacement = 4 * llvm::SignExtend64<16>(words[0]);
  }

  if (const Source& source = instruction.sources[0];
      description.facts.addsToPc && source.isConstant) {
    instruction.flow = Flow::Branch;
    instruction.displacement =
        instruction.size == 8 ? llvm::SignExtend64<32>(source.constant) : source.constant;
  }
}

Instruction Describer::describe(const MachineInstruction& decoded, const Words& words,
                                OperandList& operands) {
  const OpcodeFacts opcode = facts(decoded.inst.getOpcode());
  Description description{decoded.inst, opcode, hardware};
  Instruction& instruction = description.instruction;
  instruction.size = static_cast<std::uint8_t>(decoded.size);
  instruction.understood = true;
  instruction.flow = opcode.flow;
  instruction.operation = opcode.operation;
  instruction.stores = opcode.has(Trait::Memory) && descriptionOf(decoded.inst).mayStore();
  addSources(description, words);
  addExplicitOperands(description);
  addImplicitOperands(description, words);

  const bool isShort = opcode.isImage && hasShortResource(hardware, words);
  for (Operand& operand : description.operands) {
    if (isShort && operand.registers.file == RegisterFile::Sgpr)
      operand.registers.count = std::min<std::uint8_t>(operand.registers.count, 4);
    instruction.footprint.add(operand.registers);
  }
  instruction.footprint.flatScratch |= opcode.usesFlatScratch;
  // Before gfx10 an image instruction does not encode how many address registers it reads.
  instruction.footprint.lowerBound =
      opcode.indexesRegisters || (opcode.isImage && hardware.generation < 10);

  describeExecChange(description);
  describeDataFlow(description);
  operands.assign(description.operands.begin(), description.operands.end());
  instruction.operands = operands;
  return instruction;
}

} // namespace gcnregs::isa
