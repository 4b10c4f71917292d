// Classifies what an instruction does to the EXEC mask: whether it can only turn lanes off,
// restores lanes from a saved mask, or saves a mask, and which wave size it implies. The answers
// come from matching the operation and its operands, and are stored in the instruction's `Form`.

#include "isa/exec_change.h"

namespace gcnregs::isa {
namespace {

ExecChange changeOf(const Instruction& instruction) {
  const Opcode& opcode = instruction.opcode();
  const Source first = instruction.source(0);
  const bool keepsSubset = opcode.has(Trait::SavesExec) || first.registers.isExec() ||
                           instruction.source(1).registers.isExec();
  if (opcode.has(Trait::Compares) || (opcode.operation == Operation::And && keepsSubset) ||
      (opcode.operation == Operation::AndNot && first.registers.isExec()))
    return ExecChange::Narrows;
  if (opcode.operation == Operation::Move && first.isConstant)
    return instruction.form->sources[0].kind == Form::SourcePlan::Kind::Constant &&
                   first.constant == 0
               ? ExecChange::Narrows
               : ExecChange::Other;
  const Registers mask = instruction.restoredMask();
  return mask.count != 0 && !mask.isExec() ? ExecChange::Restores : ExecChange::Other;
}

} // namespace

bool namesExec(const Instruction& instruction) {
  return std::ranges::any_of(instruction.operands(), [](Operand operand) {
    return operand.registers.isExec() && !operand.isImplicit;
  });
}

void describeExecChange(Form& form) {
  const Instruction instruction{&form};
  const Opcode& opcode = *form.opcode;
  bool writesExec = false;
  bool readsExec = opcode.has(Trait::SavesExec);
  bool isWide = readsExec && opcode.name.find("_B64") != std::string_view::npos;
  for (const Operand operand : instruction.operands()) {
    if (operand.registers.isExec())
      (operand.writes() ? writesExec : readsExec) = true;
    isWide |= operand.registers.contains(Special::ExecHi) && !operand.isImplicit;
  }
  if (writesExec) {
    form.execChange = changeOf(instruction);
    form.properties |= maskOf(Property::ChangesExec);
  }
  if (isWide)
    form.properties |= maskOf(Property::NamesHighLanes);

  // A move of 0 counts as saving a mask too, because a loop collects its exited lanes in a mask
  // that starts at 0.
  const bool isConstantMove = opcode.operation == Operation::Move && opcode.unit == Unit::Scalar &&
                              instruction.source(0).isConstant;
  const Form::SourcePlan& first = form.sources[0];
  if (readsExec || (isConstantMove && opcode.format == Format::Sop1 &&
                    first.kind == Form::SourcePlan::Kind::Constant && first.constant == 0))
    form.properties |= maskOf(Property::SavesExec);
  if ((opcode.has(Trait::SavesExec) || namesExec(instruction)) && !isConstantMove &&
      instruction.result() != registersOf(Special::ExecHi) &&
      (writesExec || instruction.result().contains(Special::VccLo)))
    form.properties |= maskOf(isWide ? Property::MasksLanes64 : Property::MasksLanes32);
}

} // namespace gcnregs::isa
