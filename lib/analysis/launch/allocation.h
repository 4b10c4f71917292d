#pragma once

// The registers and LDS that the hardware allocates for a kernel, and those that its code needs.

#include "gcnregs/device/occupancy.h"
#include "gcnregs/model/report.h"
#include "isa/instruction.h"
#include "model/kernel.h"

namespace gcnregs::analysis {

/// The registers that the hardware gives each wave.
RegisterCounts allocationOf(const Kernel& kernel, const Descriptor& descriptor);

/// The kernel's demands as its descriptor, its metadata and its launch state them.
Resources resourcesOf(const Kernel& kernel, const Descriptor& descriptor);

/// The result of `resourcesOf` if the kernel has a descriptor. Otherwise, the least resources that
/// a descriptor could state for code that names the registers in `used`.
Resources leastResourcesOf(const Kernel& kernel, const isa::Footprint& used);

/// The registers that the hardware writes before the first instruction.
RegisterCounts launchRegisters(const Kernel& kernel, const Descriptor& descriptor);

/// The vector registers that the code spans, with its AGPRs where the descriptor puts them.
unsigned vectorSpan(const Descriptor& descriptor, const isa::Footprint& used);

/// The vector registers that the code needs: `vectorSpan`, or fewer if the AGPRs could start lower
/// than the descriptor puts them.
unsigned vectorTotal(const Kernel& kernel, const Descriptor& descriptor,
                     const isa::Footprint& used);

/// Which of the special pairs VCC, FLAT_SCRATCH and XNACK_MASK need room in the SGPR allocation.
ExtraRegisters neededExtras(const Kernel& kernel, const isa::Footprint& used);

/// The kernel's resources without its launch settings, and with exact register counts where they
/// are known, since those are the counts that its author would lower. The exact counts give the
/// same occupancy as the descriptor's rounded ones.
Resources ownResourcesOf(const Kernel& kernel, const Descriptor& descriptor,
                         const isa::Footprint& used);

} // namespace gcnregs::analysis
