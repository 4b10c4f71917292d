// Derives LLVM's numbers for the names of operands. LLVM defines them in a header that it does not
// install, so each number is read from an opcode whose operands are known
// (llvm/lib/Target/AMDGPU/*Instructions.td).

#include "isa/operand_names.h"

#include "isa/llvm_internals.h"
#include "isa/llvm_target.h"
#include "support/format.h"
#include "tables.h"

#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Twine.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/Support/ErrorHandling.h>

#include <map>
#include <set>

namespace gcnregs::isa {

unsigned opcodeNamed(std::string_view name) {
  const llvm::MCInstrInfo& instructions = *LlvmTarget::get().instructions;
  for (unsigned opcode = 0; opcode < instructions.getNumOpcodes(); ++opcode)
    if (instructions.getName(opcode) == llvm::StringRef(name))
      return opcode;
  llvm::reportFatalUsageError("LLVM has no opcode " + llvm::Twine(name));
}

std::string deriveOperandNames() {
  using enum OperandName;
  const std::vector<std::pair<llvm::StringRef, std::vector<OperandName>>> examples{
      {"V_FMA_F32_e64",
       {Vdst, Src0Modifiers, Src0, Src1Modifiers, Src1, Src2Modifiers, Src2, Clamp, Omod}},
      {"V_AND_B32_sdwa",
       {Vdst, Src0Modifiers, Src0, Src1Modifiers, Src1, Other, DstSel, DstUnused, Src0Sel,
        Src1Sel}},
      {"V_MOV_B32_dpp", {Vdst, Old, Src0, Other, RowMask, BankMask}},
      {"V_WRITELANE_B32", {Vdst, Src0, Src1, VdstIn}},
      {"V_DUAL_ADD_F32_e32_X_ADD_F32_e32_gfx11", {VdstX, VdstY, Src0X, Src1X, Src0Y, Src1Y}},
      {"BUFFER_STORE_DWORD_OFFEN", {Vdata, Vaddr, Srsrc, Soffset, Offset, Cpol}},
      {"DS_WRITE2_B32", {Other, Data0, Data1, Other, Other, Gds}},
      {"S_STORE_DWORD_IMM", {Sdata, Sbase}},
      {"EXP", {Other, Src0, Src1, Src2, Src3, Other, Compr, En}},
      {"V_BITOP3_B32_e64", {Vdst, Src0, Src1, Src2, Bitop3}},
  };
  std::map<OperandName, unsigned> numbers;
  for (const auto& [name, operands] : examples)
    for (unsigned index = 0; index < operands.size(); ++index)
      if (const unsigned number = internals::nameNumberOf(opcodeNamed(name), index);
          operands[index] != Other &&
          numbers.try_emplace(operands[index], number).first->second != number)
        llvm::reportFatalUsageError("the operands of " + name + " are not the expected ones");
  const auto inOrder = llvm::make_second_range(numbers);
  if (std::set<unsigned>(inOrder.begin(), inOrder.end()).size() != kOperandNameCount - 1)
    llvm::reportFatalUsageError("the examples do not give each name of an operand its own number");
  return formatted("constexpr std::array<std::uint8_t, kOperandNameCount - 1> kNumbers{{{}}};\n",
                   fmt::join(inOrder.begin(), inOrder.end(), ", "));
}

} // namespace gcnregs::isa
