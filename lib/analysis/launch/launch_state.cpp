// AMDGPUUsage, "Initial Kernel Execution State". The places in ttmp are those of LLVM's
// SITargetLowering::getPreloadedValue.

#include "analysis/launch/launch_state.h"

#include <utility>

namespace gcnregs::analysis {

using isa::RegisterFile;

llvm::SmallVector<LaunchValue, 16> launchValues(const Kernel& kernel,
                                                const Descriptor& descriptor) {
  const Processor& processor = kernel.processor();
  const LaunchInputs& inputs = descriptor.inputs;
  llvm::SmallVector<LaunchValue, 16> values;
  if (!inputs.isKnown)
    return values;
  unsigned next = 0;
  using enum LaunchValue::Kind;
  auto add = [&](RegisterFile file, unsigned first, unsigned count, std::string_view meaning,
                 LaunchValue::Kind kind = Number) {
    values.push_back({{file, static_cast<std::uint8_t>(count), static_cast<std::uint16_t>(first)},
                      meaning,
                      kind});
  };
  auto addSgprs = [&](bool isEnabled, unsigned count, std::string_view meaning,
                      LaunchValue::Kind kind = Number) {
    if (isEnabled && count != 0 && next + count <= processor.addressableSgprs)
      add(RegisterFile::Sgpr, std::exchange(next, next + count), count, meaning, kind);
  };

  addSgprs(inputs.privateSegmentBuffer, 4, "scratch resource", Address);
  addSgprs(inputs.dispatchPointer, 2, "dispatch pointer", DispatchPointer);
  addSgprs(inputs.queuePointer, 2, "queue pointer", Address);
  addSgprs(inputs.kernargPointer, 2, "kernarg pointer", KernargPointer);
  addSgprs(inputs.dispatchId, 2, "dispatch id");
  addSgprs(inputs.flatScratchInit, 2, "flat scratch base", Address);
  addSgprs(inputs.privateSegmentSize, 1, "scratch size");
  addSgprs(true, inputs.preloadedKernargs, "preloaded arguments", Argument);
  addSgprs(!inputs.listsUserSgprs && next < inputs.userSgprs, inputs.userSgprs - next, "user data");

  next = inputs.userSgprs;
  for (const GridInput& id : kWorkgroupIds)
    addSgprs(inputs.*id.isEnabled && !processor.workgroupIdInTtmp, 1, id.meaning, WorkgroupId);
  addSgprs(inputs.workgroupInfo, 1, "workgroup info", WaveValue);
  addSgprs(inputs.privateSegment && !processor.architectedFlatScratch, 1, "scratch wave offset",
           WaveValue);
  if (processor.workgroupIdInTtmp) {
    if (inputs.workgroupIdY || inputs.workgroupIdZ)
      values.push_back({kWorkgroupIdsYZ, "workgroup ids Y and Z", WorkgroupId});
    // Every compute wave gets it (RDNA4 ISA manual, "Compute Shader" under "SGPR Initialization").
    values.push_back({kWorkgroupIdX, kWorkgroupIds[0].meaning, WorkgroupId});
  }

  if (processor.packedWorkitemId && inputs.workitemIds > 1)
    add(RegisterFile::Vgpr, 0, 1, "packed work-item ids");
  else
    for (unsigned index = 0; index < inputs.workitemIds; ++index)
      add(RegisterFile::Vgpr, index, 1, kWorkitemIds.at(index));
  return values;
}

std::optional<isa::Registers> kernargPointerOf(const Kernel& kernel, const Descriptor& descriptor) {
  for (const LaunchValue& value : launchValues(kernel, descriptor))
    if (value.kind == LaunchValue::Kind::KernargPointer)
      return value.registers;
  return std::nullopt;
}

} // namespace gcnregs::analysis
