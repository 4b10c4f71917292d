#include "analysis/allocation.h"

namespace gcnregs::analysis {

RegisterCounts allocationOf(const Kernel& kernel, const Descriptor& descriptor) {
  const Processor& processor = kernel.processor();
  return {allocatedVgprs(processor, kernel.waveSize, descriptor.vgprs) + descriptor.sharedVgprs,
          allocatedSgprs(processor, descriptor.sgprs)};
}

Resources resourcesOf(const Kernel& kernel, const Descriptor& descriptor) {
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

Resources leastResourcesOf(const Kernel& kernel, const isa::Footprint& used) {
  if (kernel.descriptor)
    return resourcesOf(kernel, *kernel.descriptor);
  const Processor& processor = kernel.processor();
  return {.waveSize = kernel.waveSize,
          .vgprs = vectorRegisterTotal(processor, used.vgprs, used.agprs),
          .sgprs = used.sgprs + occupiedSgprs(processor, neededExtras(kernel, used))};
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

// A descriptor's counts are rounded. Where the code fills their last block, it gives the real ones.
std::optional<NextWave> nextWaveOf(const Kernel& kernel, const Descriptor& descriptor,
                                   const isa::Footprint& used) {
  const Processor& processor = kernel.processor();
  std::optional<NextWave> next = nextWaveOf(processor, resourcesOf(kernel, descriptor));
  if (!next)
    return std::nullopt;
  auto unused = [](unsigned encoded, unsigned count, unsigned encodedCount) {
    return encoded == encodedCount && count < encoded ? encoded - count : 0;
  };
  if (next->shed.vgprs != 0) {
    const auto count = static_cast<unsigned>(kernel.declared ? kernel.declared->vgprs
                                                             : vectorSpan(descriptor, used));
    next->shed.vgprs -=
        unused(descriptor.vgprs, count, encodedVgprs(processor, kernel.waveSize, count));
  }
  if (next->shed.sgprs != 0) {
    const unsigned count = kernel.declared
                               ? static_cast<unsigned>(kernel.declared->sgprs) +
                                     occupiedSgprs(processor, kernel.declared->reserved)
                               : used.sgprs + occupiedSgprs(processor, neededExtras(kernel, used));
    next->shed.sgprs = encodedSgprs(processor, next->shed.sgprs) -
                       unused(descriptor.sgprs, count, encodedSgprs(processor, count));
  }
  return next;
}

} // namespace gcnregs::analysis
