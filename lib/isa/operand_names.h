#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace gcnregs::isa {

/// The operand names from LLVM's instruction definitions that gcnregs uses. `Other` stands for all
/// the rest.
enum class OperandName : std::uint8_t {
  Vdst,
  VdstIn,
  Old,
  Src0,
  Src1,
  Src2,
  Src3,
  Src0Modifiers,
  Src1Modifiers,
  Src2Modifiers,
  DstSel,
  DstUnused,
  Src0Sel,
  Src1Sel,
  RowMask,
  BankMask,
  VdstX,
  VdstY,
  Src0X,
  Src1X,
  Src0Y,
  Src1Y,
  Clamp,
  Omod,
  Vdata,
  Sdata,
  Data0,
  Data1,
  Vaddr,
  Srsrc,
  Sbase,
  Soffset,
  Offset,
  Cpol,
  Gds,
  Compr,
  En,
  Bitop3,
  Other,
};

constexpr std::size_t kOperandNameCount = static_cast<std::size_t>(OperandName::Other) + 1;

OperandName nameOfOperand(unsigned opcode, unsigned index);
std::optional<unsigned> indexOfOperand(unsigned opcode, OperandName name);

} // namespace gcnregs::isa
