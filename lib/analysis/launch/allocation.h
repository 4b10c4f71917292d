#pragma once

// What a kernel is given, and what its code needs.

#include "gcnregs/device/occupancy.h"
#include "gcnregs/model/report.h"
#include "isa/instruction.h"
#include "model/kernel.h"

namespace gcnregs::analysis {

/// The registers that the hardware gives each wave.
RegisterCounts allocationOf(const Kernel& kernel, const Descriptor& descriptor);

/// The kernel's demands as its descriptor, its metadata and its launch state them.
Resources resourcesOf(const Kernel& kernel, const Descriptor& descriptor);

/// The same, or with no descriptor, the least that one could state.
Resources leastResourcesOf(const Kernel& kernel, const isa::Footprint& used);

/// The registers that the hardware writes before the first instruction.
RegisterCounts launchRegisters(const Kernel& kernel, const Descriptor& descriptor);

/// The vector registers that the code spans, with its AGPRs where the descriptor puts them.
unsigned vectorSpan(const Descriptor& descriptor, const isa::Footprint& used);

/// That span, or less if the AGPRs could start lower.
unsigned vectorTotal(const Kernel& kernel, const Descriptor& descriptor,
                     const isa::Footprint& used);

/// The special pairs that must have room in the SGPR allocation.
ExtraRegisters neededExtras(const Kernel& kernel, const isa::Footprint& used);

/// The kernel's demands without its launch, and with the counts that its author would lower rather
/// than the rounded ones. They give the same occupancy.
Resources ownResourcesOf(const Kernel& kernel, const Descriptor& descriptor,
                         const isa::Footprint& used);

} // namespace gcnregs::analysis
