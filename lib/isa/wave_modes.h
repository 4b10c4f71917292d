#pragma once

// What an instruction does to the modes of its wave.

#include "gcnregs/device/processor.h"
#include "isa/instruction.h"

namespace gcnregs::isa {

/// Whether the instruction reads a hardware register that all waves of a workgroup share. That is
/// IB_STS2 on gfx1250, from which code learns whether it runs in a cluster (`lowerWorkGroupId` in
/// SIISelLowering.cpp).
inline bool readsWorkgroupSetting(const Instruction& instruction, const Hardware& hardware) {
  constexpr unsigned kIbSts2 = 28;
  return instruction.opcode().has(Trait::GetsHardwareRegister) && hardware.generation >= 12 &&
         (instruction.immediate & 0x3f) == kIbSts2;
}

/// The numbers of hardware registers, as `s_setreg` and `s_getreg` name them (`Hwreg::Id` in LLVM's
/// SIDefines.h). Only `Mode` and `Status` have the same number in every generation.
enum class HardwareRegister : std::uint8_t {
  Mode = 1,
  Status = 2,
  TrapStatus = 3,      ///< Before gfx12.
  PrivilegedState = 4, ///< This and the rest are from gfx12 on.
  PrivilegedExceptions = 17,
  UserExceptions = 18,
  SchedulingMode = 26,
};

/// The register that an `s_setreg` or an `s_getreg` accesses.
inline HardwareRegister hardwareRegisterOf(const Instruction& instruction, Bytes code) {
  return static_cast<HardwareRegister>(code[instruction.offset] & 0x3f);
}

/// The modes after an instruction. A mode that is set from an SGPR cannot be known, and is taken to
/// be off.
struct ModeChange {
  WaveModes modes;
  bool hidesBanks = false;  ///< The instruction sets the VGPR banks from an SGPR.
  bool hidesTiming = false; ///< It sets the scheduling mode or the replay mode from an SGPR.
};

inline bool mayChangeModes(const Instruction& instruction) {
  return instruction.operation() == Operation::SetVgprBanks ||
         instruction.operation() == Operation::SetHardwareRegister;
}

ModeChange modesAfter(const Instruction& instruction, Bytes code, WaveModes modes,
                      const Hardware& hardware);

} // namespace gcnregs::isa
