// Declares five functions of llvm/lib/Target/AMDGPU/Utils/AMDGPUBaseInfo.h by hand, and wraps them.
// A changed return type would still link, so cmake/Dependencies.cmake refuses an LLVM release that
// these declarations were not checked against. test_vgpr_banks_follow_llvm_objdump, the gfx6 round
// trip and the checks in tools/derive_tables fail if they stop matching.

#include "isa/llvm_internals.h"

#include "isa/llvm_target.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/MC/MCInstrDesc.h>
#include <llvm/MC/MCInstrInfo.h>

#include <type_traits>
#include <utility>

namespace llvm::AMDGPU { // NOLINT(readability-identifier-naming)

using Opcode = std::conditional_t<LLVM_VERSION_MAJOR >= 23, std::uint32_t, std::uint16_t>;
// LLVM's enum is scoped, which changes no symbol. But GCC passes a small scoped enum with stray
// upper bits, and an LLVM that clang built reads those (https://llvm.org/PR12207).
enum OpName : std::uint8_t; // NOLINT(cppcoreguidelines-use-enum-class)
OpName getOperandIdxName(Opcode opcode, std::int16_t index);
std::int16_t getNamedOperandIdx(Opcode opcode, OpName name);
std::pair<const OpName*, const OpName*> getVGPRLoweringOperandTables(const MCInstrDesc& desc);
MCRegister getMCReg(MCRegister reg, const MCSubtargetInfo& subtarget);
int getMCOpcode(Opcode opcode, unsigned family);

} // namespace llvm::AMDGPU

namespace gcnregs::isa::internals {

NameNumber nameNumberOf(unsigned opcode, unsigned operand) {
  return llvm::AMDGPU::getOperandIdxName(static_cast<llvm::AMDGPU::Opcode>(opcode),
                                         static_cast<std::int16_t>(operand));
}

std::optional<unsigned> operandNamed(unsigned opcode, NameNumber name) {
  const int index = llvm::AMDGPU::getNamedOperandIdx(static_cast<llvm::AMDGPU::Opcode>(opcode),
                                                     static_cast<llvm::AMDGPU::OpName>(name));
  return index < 0 ? std::nullopt : std::optional<unsigned>(index);
}

// `s_set_vgpr_msb` has a bank field for the result and for each of three sources. LLVM assigns them
// by an operand's role and not by its position, so the data of a DS store uses the field of the
// second source. A dual instruction has another table, for the operands of its second half.
std::optional<unsigned> bankFieldOf(const llvm::MCInstrDesc& description, unsigned operand) {
  const auto [first, second] = llvm::AMDGPU::getVGPRLoweringOperandTables(description);
  const NameNumber name = nameNumberOf(description.Opcode, operand);
  for (unsigned field = 0; first != nullptr && field < 4; ++field)
    if (first[field] == name || (second != nullptr && second[field] == name))
      return field;
  return std::nullopt;
}

llvm::MCRegister encodedRegisterOf(llvm::MCRegister reg, const llvm::MCSubtargetInfo& subtarget) {
  return llvm::AMDGPU::getMCReg(reg, subtarget);
}

// These are the sizes of SIEncodingFamily in SIDefines.h. LLVM 23 does not check that a family is
// in range.
unsigned encodingFamilyCount() { return LLVM_VERSION_MAJOR >= 23 ? 15 : 13; }

// LLVM gives -1 for an opcode that is no pseudo. For a family that lacks the opcode, LLVM 22 gives
// the highest 16-bit number, and LLVM 23 gives the number of opcodes.
std::optional<unsigned> encodedOpcodeOf(unsigned pseudo, unsigned family) {
  const auto opcode = static_cast<llvm::AMDGPU::Opcode>(
      llvm::AMDGPU::getMCOpcode(static_cast<llvm::AMDGPU::Opcode>(pseudo), family));
  return opcode < LlvmTarget::get().instructions->getNumOpcodes() ? std::optional<unsigned>(opcode)
                                                                  : std::nullopt;
}

} // namespace gcnregs::isa::internals
