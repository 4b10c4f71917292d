#include "gcnregs/device/limits.h"

#include "device/support.h"

namespace gcnregs {
namespace {

/// CLRX's SGPR count for an architecture, extras included; 0 where we give LLVM's figures.
unsigned clrxSgprs(Architecture architecture) {
  switch (architecture) {
  case Architecture::Gcn10:
  case Architecture::Gcn11:
  case Architecture::Gcn14:
  case Architecture::Gcn141: return 104;
  case Architecture::Gcn12: return 102;
  default: return 0;
  }
}

/// LLVM's AMDGPU::IsaInfo::getNumExtraSGPRs.
unsigned compilerExtraSgprs(const Hardware& hardware, ExtraRegisters extras) {
  if (!hardware.allocatesSgprs())
    return extras.vcc ? 2 : 0;
  extras.flatScratch = extras.flatScratch || hardware.architectedFlatScratch;
  return occupiedSgprs(hardware, extras);
}

} // namespace

// The pairs have fixed places, counted from the top: VCC, XNACK_MASK (from gfx8), FLAT_SCRATCH
// (from gfx7). So the lowest one in use decides, and the sizes do not add up.
unsigned occupiedSgprs(const Hardware& hardware, ExtraRegisters extras) {
  if (!hardware.allocatesSgprs())
    return 0;
  if (extras.flatScratch && hardware.generation >= 7)
    return hardware.generation >= 8 ? 6 : 4;
  if (extras.xnackMask && hardware.generation >= 8)
    return 4;
  return extras.vcc ? 2 : 0;
}

Limits limitsOf(const Processor& processor, ExtraRegisters extras) {
  const unsigned extra = compilerExtraSgprs(processor, extras);
  const unsigned clrxTotal = clrxSgprs(processor.architecture);
  return {.maxSgprs = clrxTotal != 0 ? clrxTotal - extra : processor.addressableSgprs,
          .maxVgprs = processor.addressableVgprs,
          .extraSgprs = extra,
          .extraVgprs = 0,
          .addressableSgprs = processor.addressableSgprs};
}

Limits limitsOf(Architecture architecture, ExtraRegisters extras) {
  std::vector<const Processor*> members = processorsOf(architecture);
  std::erase_if(members, [](const Processor* member) { return member->sgprInitBug; });
  return limitsOf(*members.back(), extras);
}

unsigned vectorRegisterTotal(const Hardware& hardware, unsigned vgprs, unsigned agprs) {
  if (hardware.unifiedRegisterFile && agprs > 0)
    return roundUp(vgprs, 4) + agprs;
  return std::max(vgprs, agprs);
}

unsigned encodedVgprs(const Hardware& hardware, unsigned waveSize, unsigned vgprs) {
  return roundUp(std::max(vgprs, 1U), hardware.vectorFile(waveSize).encodingGranule);
}

unsigned allocatedVgprs(const Hardware& hardware, unsigned waveSize, unsigned vgprs) {
  return roundUp(std::max(vgprs, 1U), hardware.vectorFile(waveSize).allocationGranule);
}

unsigned encodedSgprs(const Hardware& hardware, unsigned sgprs) {
  if (!hardware.allocatesSgprs() || hardware.sgprInitBug)
    return hardware.addressableSgprs;
  return roundUp(std::max(sgprs, 1U), kSgprEncodingGranule);
}

unsigned allocatedSgprs(const Hardware& hardware, unsigned sgprs) {
  if (!hardware.allocatesSgprs())
    return hardware.addressableSgprs;
  return roundUp(std::max(sgprs, 1U), hardware.sgprAllocationGranule);
}

} // namespace gcnregs
