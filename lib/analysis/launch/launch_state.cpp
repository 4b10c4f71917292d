// AMDGPUUsage, "Initial Kernel Execution State". The places in ttmp are those of LLVM's
// SITargetLowering::getPreloadedValue.

#include "analysis/launch/launch_state.h"

#include "support/format.h"

#include <utility>

namespace gcnregs::analysis {
namespace {

using isa::RegisterFile;

constexpr std::string_view kKernargPointer = "kernarg pointer";

struct GridInput {
  bool LaunchInputs::* isEnabled;
  Field field;
  std::string_view meaning;
  std::string_view placeInTtmp;
};

constexpr auto kWorkgroupIds = std::to_array<GridInput>({
    {&LaunchInputs::workgroupIdX, Field::WorkgroupIdX, "workgroup id X", "ttmp9"},
    {&LaunchInputs::workgroupIdY, Field::WorkgroupIdY, "workgroup id Y", "the low half of ttmp7"},
    {&LaunchInputs::workgroupIdZ, Field::WorkgroupIdZ, "workgroup id Z", "the high half of ttmp7"},
});

constexpr std::array kWorkitemIds{"work-item id X", "work-item id Y", "work-item id Z"};

std::optional<LaunchHint> explainVgpr(const Kernel& kernel, unsigned index) {
  if (index == 0 && kernel.processor().packedWorkitemId)
    return LaunchHint{
        Field::WorkitemIds,
        kernel.descriptor->inputs.workitemIds == 1
            ? "only the work-item id X is enabled; set this to 1 for Y, or to 2 for Y and Z"
            : "the work-item id Z is not enabled; set this to 2"};
  if (index == 0 || index >= kWorkitemIds.size())
    return std::nullopt;
  if (kernel.processor().packedWorkitemId)
    return LaunchHint{Field::WorkitemIds, formatted("{} delivers the {} in bits {} to {} of v0",
                                                    kernel.processor().name, kWorkitemIds.at(index),
                                                    10 * index, (10 * index) + 9)};
  return LaunchHint{
      Field::WorkitemIds,
      formatted("v{0} would hold the {1}, which is not enabled; if that is meant, set this to {0}",
                index, kWorkitemIds.at(index))};
}

/// `place` counts from the first system SGPR.
std::optional<LaunchHint> explainSystemSgpr(const Kernel& kernel, const LaunchInputs& inputs,
                                            unsigned place) {
  if (place >= kWorkgroupIds.size())
    return std::nullopt;
  if (kernel.processor().workgroupIdInTtmp) {
    const GridInput& id = kWorkgroupIds.at(place);
    return LaunchHint{id.field, formatted("{} delivers the {} in {}", kernel.processor().name,
                                          id.meaning, id.placeInTtmp)};
  }
  const unsigned index = inputs.userSgprs + place;
  if (const GridInput& id = kWorkgroupIds.at(place); !(inputs.*id.isEnabled))
    return LaunchHint{id.field,
                      formatted("s{} would hold the {}, which is not enabled", index, id.meaning)};
  for (const GridInput& earlier : kWorkgroupIds)
    if (!(inputs.*earlier.isEnabled))
      return LaunchHint{earlier.field,
                        formatted("s{} would hold the {} if the {} were enabled", index,
                                  kWorkgroupIds.at(place).meaning, earlier.meaning)};
  return std::nullopt;
}

} // namespace

std::vector<LaunchValue> launchValues(const Kernel& kernel, const Descriptor& descriptor) {
  const Processor& processor = kernel.processor();
  const LaunchInputs& inputs = descriptor.inputs;
  std::vector<LaunchValue> values;
  if (!inputs.isKnown)
    return values;
  values.reserve(16);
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
  addSgprs(inputs.dispatchPointer, 2, "dispatch pointer", Address);
  addSgprs(inputs.queuePointer, 2, "queue pointer", Address);
  addSgprs(inputs.kernargPointer, 2, kKernargPointer, KernargPointer);
  addSgprs(inputs.dispatchId, 2, "dispatch id");
  addSgprs(inputs.flatScratchInit, 2, "flat scratch base", Address);
  addSgprs(inputs.privateSegmentSize, 1, "scratch size");
  addSgprs(true, inputs.preloadedKernargs, "preloaded arguments", Argument);
  addSgprs(!inputs.listsUserSgprs && next < inputs.userSgprs, inputs.userSgprs - next, "user data");

  next = inputs.userSgprs;
  for (const GridInput& id : kWorkgroupIds)
    addSgprs(inputs.*id.isEnabled && !processor.workgroupIdInTtmp, 1, id.meaning);
  addSgprs(inputs.workgroupInfo, 1, "workgroup info");
  addSgprs(inputs.privateSegment && !processor.architectedFlatScratch, 1, "scratch wave offset");
  if (processor.workgroupIdInTtmp) {
    if (inputs.workgroupIdY || inputs.workgroupIdZ)
      values.push_back({kWorkgroupIdsYZ, "workgroup ids Y and Z"});
    // Every compute wave gets it (RDNA4 ISA manual, "Compute Shader" under "SGPR Initialization").
    values.push_back({kWorkgroupIdX, kWorkgroupIds[0].meaning});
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

std::optional<LaunchHint> explainUnset(const Kernel& kernel, const Descriptor& descriptor,
                                       isa::Registers reg, bool isUsedAsPointer) {
  const LaunchInputs& inputs = descriptor.inputs;
  if (reg.file == RegisterFile::Vgpr)
    return explainVgpr(kernel, reg.first);
  if (reg.file == RegisterFile::Ttmp)
    return LaunchHint{Field::WorkgroupIdY,
                      "ttmp7 would hold the workgroup ids Y and Z, but neither is enabled"};
  if (reg.file != RegisterFile::Sgpr)
    return std::nullopt;
  if (inputs.listsUserSgprs && !inputs.kernargPointer && isUsedAsPointer &&
      reg.first < inputs.userSgprs + 2)
    return LaunchHint{Field::KernargPointer,
                      formatted("s[{}:{}] may be meant to hold the {}, which is not enabled",
                                reg.first & ~1, reg.first | 1, kKernargPointer)};
  if (reg.first < inputs.userSgprs)
    return LaunchHint{Field::UserSgprs,
                      formatted("s{} is a user SGPR, but no input is enabled for it", reg.first)};
  return explainSystemSgpr(kernel, inputs, reg.first - inputs.userSgprs);
}

} // namespace gcnregs::analysis
