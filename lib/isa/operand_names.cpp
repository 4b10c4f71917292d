// Translates between `OperandName` and positions in an opcode's operand list. The generated table
// `kNumbers` holds the number that the linked LLVM uses for each name, and the look-ups go through
// LLVM's own tables by way of llvm_internals.h.

#include "isa/operand_names.h"

#include "isa/llvm_internals.h"

#include <algorithm>
#include <array>

namespace gcnregs::isa {
namespace {

#include "operand_names.inc"

} // namespace

OperandName nameOfOperand(unsigned opcode, unsigned index) {
  const internals::NameNumber number = internals::nameNumberOf(opcode, index);
  return static_cast<OperandName>(std::ranges::find(kNumbers, number) - kNumbers.begin());
}

std::optional<unsigned> indexOfOperand(unsigned opcode, OperandName name) {
  return internals::operandNamed(opcode, kNumbers.at(static_cast<size_t>(name)));
}

} // namespace gcnregs::isa
