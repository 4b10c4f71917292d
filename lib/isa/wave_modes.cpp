// `s_setreg` writes a field of a hardware register, which its immediate names by a number, a first
// bit and a width. This file works out which of the modes that gcnregs follows lie in that field,
// and what the instruction's literal puts there.

#include "isa/wave_modes.h"

#include "isa/encoding.h"

#include <bit>

namespace gcnregs::isa {

ModeChange modesAfter(const Instruction& instruction, Bytes code, WaveModes modes,
                      const Hardware& hardware) {
  // The immediate's high byte only records the previous setting.
  if (instruction.operation() == Operation::SetVgprBanks)
    modes.banks = static_cast<std::uint8_t>(instruction.source(0).constant);
  if (instruction.operation() != Operation::SetHardwareRegister)
    return {modes};

  const Words words = wordsAt(code.subspan(instruction.offset));
  const bool hasLiteral = instruction.form->size > 4;
  const unsigned offset = words[0] >> 6 & 31;
  const unsigned width = (words[0] >> 11 & 31) + 1;
  const auto field = static_cast<std::uint32_t>(((std::uint64_t{1} << width) - 1) << offset);
  const std::uint32_t bits = hasLiteral ? words[1] << offset & field : 0;
  ModeChange change{modes};
  auto follow = [&](bool& mode, std::uint32_t bit) {
    if ((field & bit) == 0)
      return;
    mode = (bits & bit) != 0;
    change.hidesTiming = !hasLiteral;
  };
  // LLVM turns expert mode on with the value 2 (`setSchedulingMode` in SIInsertWaitcnts.cpp).
  const HardwareRegister target = hardwareRegisterOf(instruction, code);
  if (target == HardwareRegister::SchedulingMode)
    follow(change.modes.isExpert, 2);
  if (target != HardwareRegister::Mode || !hardware.hasVgprBanks())
    return change;
  follow(change.modes.replaysGroups,
         1U << 25); // `emitEntryFunctionPrologue` in SIFrameLowering.cpp

  // Bits 12 to 19 of MODE hold the VGPR banks. MODE has the result's bank first, whereas
  // `s_set_vgpr_msb` has it last, so the bits are rotated (LLVM's convertSetRegImmToVgprMSBs).
  auto banksIn = [](std::uint32_t mode) {
    return std::rotr(static_cast<std::uint8_t>(mode >> 12), 2);
  };
  change.hidesBanks = !hasLiteral && banksIn(field) != 0;
  if (hasLiteral && hardware.setregBanksBug)
    change.modes.banks = banksIn(words[1]);
  else
    change.modes.banks = change.hidesBanks ? 0 : (modes.banks & ~banksIn(field)) | banksIn(bits);
  return change;
}

} // namespace gcnregs::isa
