// Reads the addends off the instruction's formula.

#include "isa/addends.h"

#include "isa/formula.h"

namespace gcnregs::isa {
namespace {

void forEachAddend(const Expression* expression, auto visit) {
  if (expression == nullptr || expression->kind == Expression::Kind::Constant)
    return;
  if (expression->kind == Expression::Kind::Input)
    return visit(expression->input);
  if (expression->primitive == Primitive::Add || expression->primitive == Primitive::Subtract)
    forEachAddend(expression->operands[0], visit);
  if (expression->primitive == Primitive::Add)
    forEachAddend(expression->operands[1], visit);
}

} // namespace

llvm::SmallVector<Registers, 3> addendsOf(const Instruction& instruction, Registers written) {
  const Opcode& opcode = instruction.opcode();
  if (opcode.has(Trait::ReadsFirstLane))
    return {instruction.source(0).registers};
  llvm::SmallVector<Registers, 3> addends;
  for (const Operand result : instruction.writes()) {
    const Formula* formula = opcode.formulas.at(result.isInSecond ? 1 : 0);
    const bool isResult = result.registers == instruction.result() || result.isInSecond;
    if (!isResult || !result.registers.overlaps(written) || formula == nullptr ||
        opcode.has(Trait::SavesExec) || instruction.is(Property::ModifiesFormula))
      continue;
    const Form::SourcePlan* sources =
        result.isInSecond ? instruction.form->secondSources : instruction.form->sources.data();
    forEachAddend(written.first == result.registers.first ? formula->result : formula->resultHigh,
                  [&](Input input) {
                    const auto index = static_cast<unsigned>(input);
                    if (input > Input::Source2High || sources[index % 3].bits != 32)
                      return;
                    if (const Registers source = instruction.source(sources[index % 3]).registers;
                        index / 3 < source.count)
                      addends.push_back(source.at(index / 3));
                  });
  }
  return addends;
}

} // namespace gcnregs::isa
