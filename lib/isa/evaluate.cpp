// Folds scalar instructions whose sources are constants, by their formulas (see formula.h). The
// analyses of values and of path conditions both use this.

#include "isa/evaluate.h"

#include "isa/formula.h"

namespace gcnregs::isa {
namespace {

using MaybeWord = std::optional<std::uint32_t>;

struct Folder {
  MaybeWord operator()(const Expression* expression) const {
    if (expression == nullptr)
      return std::nullopt;
    if (expression->kind == Expression::Kind::Constant)
      return expression->constant;
    if (expression->kind == Expression::Kind::Input)
      return valueOf(expression->input);
    std::array<std::uint32_t, 3> words{};
    for (size_t index = 0; index < words.size() && expression->operands[index] != nullptr;
         ++index) {
      const MaybeWord word = (*this)(expression->operands[index]);
      if (!word)
        return std::nullopt;
      words[index] = *word;
    }
    return compute(expression->primitive, words[0], words[1], words[2]);
  }

  [[nodiscard]] MaybeWord valueOf(Input input) const {
    switch (input) {
    case Input::Source0: return first;
    case Input::Source1: return second;
    case Input::Result: return result;
    default: return std::nullopt;
    }
  }

  MaybeWord first;
  MaybeWord second;
  MaybeWord result = {};
};

} // namespace

std::uint32_t comparedConstantOf(const Opcode& compare, std::uint32_t constant) {
  return compare.format == Format::Sopk && !compare.has(Trait::IsSigned) ? constant & 0xffff
                                                                         : constant;
}

ScalarOutcome evaluateScalar(const Instruction& instruction, MaybeWord first, MaybeWord second) {
  const Opcode& opcode = instruction.opcode();
  const Formula* formula = opcode.formulas[0];
  if (!first || formula == nullptr || opcode.unit != Unit::Scalar || instruction.result().count > 1)
    return {};
  if (second && opcode.relation != Relation::None)
    second = comparedConstantOf(opcode, *second);
  Folder fold{first, second};
  fold.result = fold(formula->result);
  ScalarOutcome outcome{fold.result, std::nullopt};
  if (instruction.writes().overlap(registersOf(Special::Scc)))
    if (const MaybeWord flag = fold(formula->flag))
      outcome.scc = *flag != 0;
  return outcome;
}

} // namespace gcnregs::isa
