#include "isa/operand_names.h"

#include "isa/llvm_internals.h"

#include <algorithm>
#include <array>

namespace gcnregs::isa {
namespace {

#include "operand_names.inc"

} // namespace

OperandName nameOfOperand(unsigned opcode, unsigned index) {
  const auto number = static_cast<std::uint8_t>(llvm::AMDGPU::getOperandIdxName(
      static_cast<llvm::AMDGPU::Opcode>(opcode), static_cast<std::int16_t>(index)));
  return static_cast<OperandName>(std::ranges::find(kNumbers, number) - kNumbers.begin());
}

std::optional<unsigned> indexOfOperand(unsigned opcode, OperandName name) {
  const int index = llvm::AMDGPU::getNamedOperandIdx(
      static_cast<llvm::AMDGPU::Opcode>(opcode),
      static_cast<llvm::AMDGPU::OpName>(kNumbers.at(static_cast<size_t>(name))));
  return index < 0 ? std::nullopt : std::optional<unsigned>(index);
}

} // namespace gcnregs::isa
