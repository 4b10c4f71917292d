#include "isa/data_flow.h"
#include "isa/llvm_target.h"

#include <llvm/MC/MCInstrInfo.h>

namespace gcnregs::isa {
namespace {

bool isExec(Registers registers) {
  return registers.contains(Special::ExecLo) || registers.contains(Special::ExecHi);
}

ExecChange changeOf(const Description& description) {
  const OpcodeFacts& facts = description.facts;
  const auto& [first, second] = description.instruction.sources;
  const bool keepsSubset =
      facts.has(Trait::SavesExec) || isExec(first.registers) || isExec(second.registers);
  if (facts.isCompare || (facts.has(Trait::And) && keepsSubset) ||
      (facts.has(Trait::AndNot) && isExec(first.registers)))
    return ExecChange::Narrows;
  if (facts.has(Trait::Move) && first.isConstant)
    return static_cast<std::int32_t>(first.constant) == -1 ? ExecChange::Fills
                                                           : ExecChange::Narrows;
  const Registers mask = (isExec(first.registers) ? second : first).registers;
  return mask.count != 0 && !isExec(mask) ? ExecChange::Restores : ExecChange::Other;
}

} // namespace

void describeExecChange(Description& description) {
  Instruction& instruction = description.instruction;
  const OpcodeFacts& facts = description.facts;
  bool writesExec = false;
  bool readsExec = facts.has(Trait::SavesExec);
  for (const Description::Entry& operand : description.operands) {
    if (!isExec(operand.registers))
      continue;
    (operand.writes() ? writesExec : readsExec) = true;
    if (!operand.isImplicit)
      instruction.maskWidth = std::max<std::uint8_t>(
          instruction.maskWidth, operand.registers.contains(Special::ExecHi) ? 64 : 32);
  }
  if (facts.has(Trait::SavesExec))
    instruction.maskWidth =
        LlvmTarget::get().instructions->getName(description.inst.getOpcode()).contains("_B64") ? 64
                                                                                               : 32;

  // A loop gathers the lanes that have left it in a mask that starts at 0.
  const Source first = instruction.sources[0];
  const bool isConstantMove = facts.has(Trait::Move) && first.isConstant;
  instruction.savesExec = readsExec || (isConstantMove && first.constant == 0);
  instruction.masksLanes = instruction.maskWidth != 0 && !isConstantMove &&
                           instruction.result != registersOf(Special::ExecHi) &&
                           (writesExec || instruction.result.contains(Special::VccLo));
  if (!writesExec)
    return;
  instruction.execChange = changeOf(description);
  if (instruction.execChange == ExecChange::Restores && isExec(first.registers))
    instruction.sources = {instruction.sources[1], Source()};
}

} // namespace gcnregs::isa
