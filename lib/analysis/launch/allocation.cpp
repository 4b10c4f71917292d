// Works out the registers and LDS that a kernel is given, and those that its code needs. What it is
// given comes from the descriptor, the metadata and the launch settings. What it needs comes from
// the footprint, the registers that its instructions name. Each function computes its answer from
// those and from the processor's tables, and keeps no state.

#include "analysis/launch/allocation.h"

#include "model/figures.h"

namespace gcnregs::analysis {
namespace {

Resources encodedResourcesOf(const Kernel& kernel, const Descriptor& descriptor) {
  Resources resources{.waveSize = kernel.waveSize,
                      .vgprs = descriptor.vgprs,
                      .sgprs = descriptor.sgprs,
                      .ldsBytes = descriptor.ldsBytes,
                      .cuMode = descriptor.cuMode};
  const std::uint64_t stated =
      kernel.metadata.requiredWorkgroupSize.value_or(kernel.metadata.maxWorkgroupSize.value_or(0));
  if (descriptor.isGraphics)
    resources.workgroupSize = kernel.waveSize;
  else if (stated != 0)
    resources.workgroupSize =
        static_cast<unsigned>(std::min<std::uint64_t>(stated, kernel.processor().maxWorkgroupSize));
  return resources;
}

} // namespace

RegisterCounts allocationOf(const Kernel& kernel, const Descriptor& descriptor) {
  const Processor& processor = kernel.processor();
  return {allocatedVgprs(processor, kernel.waveSize, descriptor.vgprs) + descriptor.sharedVgprs,
          allocatedSgprs(processor, descriptor.sgprs)};
}

Resources resourcesOf(const Kernel& kernel, const Descriptor& descriptor) {
  return withLaunch(encodedResourcesOf(kernel, descriptor), kernel.launch, kernel.processor());
}

Resources leastResourcesOf(const Kernel& kernel, const isa::Footprint& used) {
  if (kernel.descriptor)
    return resourcesOf(kernel, *kernel.descriptor);
  const Processor& processor = kernel.processor();
  return withLaunch({.waveSize = kernel.waveSize,
                     .vgprs = vectorRegisterTotal(processor, used.vgprs, used.agprs),
                     .sgprs = used.sgprs + occupiedSgprs(processor, neededExtras(kernel, used))},
                    kernel.launch, processor);
}

// AMDGPUUsage, "Initial Kernel Execution State".
RegisterCounts launchRegisters(const Kernel& kernel, const Descriptor& descriptor) {
  const Processor& processor = kernel.processor();
  const LaunchInputs& inputs = descriptor.inputs;
  unsigned sgprs = inputs.userSgprs;
  for (const bool enabled :
       {inputs.workgroupIdX, inputs.workgroupIdY, inputs.workgroupIdZ, inputs.workgroupInfo,
        inputs.privateSegment && !processor.architectedFlatScratch})
    sgprs += enabled ? 1 : 0;
  return {processor.packedWorkitemId ? 1 : inputs.workitemIds, sgprs};
}

unsigned vectorSpan(const Descriptor& descriptor, const isa::Footprint& used) {
  const unsigned agprEnd = used.agprs == 0 ? 0 : descriptor.accumOffset.value_or(0) + used.agprs;
  return std::max<unsigned>(used.vgprs, agprEnd);
}

unsigned vectorTotal(const Kernel& kernel, const Descriptor& descriptor,
                     const isa::Footprint& used) {
  return std::min(vectorSpan(descriptor, used),
                  vectorRegisterTotal(kernel.processor(), used.vgprs, used.agprs));
}

ExtraRegisters neededExtras(const Kernel& kernel, const isa::Footprint& used) {
  const bool hardwareSetsFlatScratch = kernel.processor().architectedFlatScratch &&
                                       kernel.descriptor &&
                                       kernel.descriptor->inputs.privateSegment;
  return {.vcc = used.vcc,
          .flatScratch = used.flatScratch || hardwareSetsFlatScratch,
          .xnackMask = used.xnackMask || kernel.target.mayUseXnack()};
}

// A descriptor's register counts are rounded up to whole blocks. The exact count, which the source
// declares or else the code uses, replaces the rounded one only if both encode to the same value.
Resources ownResourcesOf(const Kernel& kernel, const Descriptor& descriptor,
                         const isa::Footprint& used) {
  const Processor& processor = kernel.processor();
  const std::optional<Declared>& declared = kernel.declared;
  Resources resources = encodedResourcesOf(kernel, descriptor);
  if (const auto vgprs =
          static_cast<unsigned>(declared ? declared->vgprs : vectorSpan(descriptor, used));
      encodedVgprs(processor, kernel.waveSize, vgprs) == descriptor.vgprs)
    resources.vgprs = vgprs;

  // LLVM's assembler sets room aside for FLAT_SCRATCH even on gfx6, which has none
  // (tests/data/facts/extra-sgprs.tsv).
  constexpr unsigned kUpToFlatScratch = 4;
  const ExtraRegisters extras = declared ? declared->reserved : neededExtras(kernel, used);
  const unsigned sgprs =
      static_cast<unsigned>(declared ? declared->sgprs : used.sgprs) +
      std::max(occupiedSgprs(processor, extras), extras.flatScratch ? kUpToFlatScratch : 0);
  if (processor.allocatesSgprs() && encodedSgprs(processor, sgprs) == descriptor.sgprs)
    resources.sgprs = sgprs;
  return resources;
}

} // namespace gcnregs::analysis
