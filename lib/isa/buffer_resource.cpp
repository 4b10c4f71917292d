// The fields are from the sections "Buffer Resource" and "Unbound Resources" of the MI200, RDNA3
// and RDNA4 ISA manuals, and the bounds modes from their table "Buffer Out Of Bounds Selection".
// The resource level is from Mesa's `ac_set_buf_desc_word3`, and the usual words from LLVM's
// `SIInstrInfo::getDefaultRsrcDataFormat` and MLIR's AMDGPUToROCDL.cpp.

#include "isa/buffer_resource.h"

namespace gcnregs::isa {

Registers bufferResourceOf(const Instruction& instruction) {
  const Registers resource =
      instruction.is(Property::AccessesBuffer) ? instruction.source(0).registers : Registers();
  return resource.count == 4 ? resource : Registers();
}

std::optional<ResourceFault> faultOfResource(std::uint32_t word, const Opcode* access,
                                             const Hardware& hardware) {
  auto field = [&](unsigned first, unsigned bits) { return word >> first & ((1U << bits) - 1); };
  auto isAccess = [&](Trait trait) { return access != nullptr && access->has(trait); };
  if (hardware.hasVgprBanks() || hardware.generation > 12) // From gfx1250 on, the layout differs.
    return std::nullopt;
  if (field(30, 2) != 0)
    return ResourceFault::Type;
  const bool addsLane = field(23, 1) != 0;
  const unsigned format =
      hardware.generation < 10 ? field(15, 4) : field(12, hardware.generation == 10 ? 7 : 6);
  if (format == 0 && !isAccess(Trait::HasOwnFormat) && (!addsLane || hardware.generation < 8))
    return ResourceFault::Format;
  if (hardware.generation == 10 && field(24, 1) == 0)
    return ResourceFault::Level;
  if (hardware.generation >= 10 && field(28, 2) == 0 && !addsLane &&
      !isAccess(Trait::IndexesBuffer))
    return ResourceFault::BoundsMode;
  return std::nullopt;
}

std::uint32_t usualResourceWord(const Hardware& hardware) {
  if (hardware.generation < 10)
    return 0x27000;
  return hardware.generation == 10 ? 0x31014000 : 0x31004000;
}

} // namespace gcnregs::isa
