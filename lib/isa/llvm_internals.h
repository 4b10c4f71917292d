#pragma once

// The few things that gcnregs needs from LLVM's AMDGPU backend, and that LLVM exports but declares
// in no installed header. Only llvm_internals.cpp knows their real signatures.

#include <llvm/MC/MCRegister.h>

#include <cstdint>
#include <optional>

namespace llvm {
class MCInstrDesc;
class MCSubtargetInfo;
} // namespace llvm

namespace gcnregs::isa::internals {

/// LLVM's number for the name of an operand, such as "src0" or "vdst".
using NameNumber = std::uint8_t;

NameNumber nameNumberOf(unsigned opcode, unsigned operand);

/// The index of the opcode's operand that has this name, if it has one.
std::optional<unsigned> operandNamed(unsigned opcode, NameNumber name);

/// Which of the four two-bit fields of `s_set_vgpr_msb` extends an operand's VGPR number, if any
/// does.
std::optional<unsigned> bankFieldOf(const llvm::MCInstrDesc& description, unsigned operand);

/// The variant of a register that the subtarget encodes, such as FLAT_SCR_ci for FLAT_SCR.
llvm::MCRegister encodedRegisterOf(llvm::MCRegister reg, const llvm::MCSubtargetInfo& subtarget);

/// The number of LLVM's encoding families, which are numbered from 0.
unsigned encodingFamilyCount();

/// The opcode that encodes a pseudo opcode in one of LLVM's encoding families, if there is one.
std::optional<unsigned> encodedOpcodeOf(unsigned pseudo, unsigned family);

} // namespace gcnregs::isa::internals
