// Computes how many registers a kernel may use, and how many it takes after rounding to the
// granules of the descriptor and of the hardware. The figures come from `Hardware`, except that the
// SGPR limits of the older GCN architectures follow CLRX.

#include "gcnregs/device/limits.h"

#include "device/support.h"

namespace gcnregs {
namespace {

/// Returns CLRX's SGPR limit for an architecture, including the extra SGPRs. Returns 0 for the
/// architectures for which gcnregs gives LLVM's figures instead.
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

/// Counts the extra SGPRs as LLVM's AMDGPU::IsaInfo::getNumExtraSGPRs does.
unsigned compilerExtraSgprs(const Hardware& hardware, ExtraRegisters extras) {
  if (!hardware.allocatesSgprs())
    return extras.vcc ? 2 : 0;
  extras.flatScratch = extras.flatScratch || hardware.architectedFlatScratch;
  return occupiedSgprs(hardware, extras);
}

} // namespace

// The special register pairs have fixed places, counted from the top of the allocation: VCC,
// XNACK_MASK (from gfx8), FLAT_SCRATCH (from gfx7). The lowest pair in use therefore decides the
// count, even if the pairs above it are unused.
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
