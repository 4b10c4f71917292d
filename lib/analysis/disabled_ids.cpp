// A kernel cannot write ttmp, so such a read is a fault wherever it is, in callees too.

#include "analysis/disabled_ids.h"

#include "analysis/known_values.h"
#include "analysis/launch_state.h"

namespace gcnregs::analysis {
namespace {

/// Whether the block computes a value from the half of ttmp7 that is not `enabled`, and from
/// nothing else of it. It tries three contents, and sees which change moves a result.
bool isolatesOtherHalf(const Kernel& kernel, std::span<const Step> steps, std::uint32_t enabled) {
  std::array<KnownValues, 3> trials;
  trials[0].set(kWorkgroupIdsYZ, 0);
  trials[1].set(kWorkgroupIdsYZ, enabled);
  trials[2].set(kWorkgroupIdsYZ, ~enabled);
  for (const Step& step : steps) {
    for (KnownValues& values : trials)
      values.execute(step, *kernel.code);
    const isa::Registers result = step.instruction->result;
    if (trials[0].get(result) == trials[1].get(result) &&
        trials[0].get(result) != trials[2].get(result))
      return true;
  }
  return false;
}

const Step* findRead(std::span<const Step> steps, isa::Registers registers) {
  for (const Step& step : steps)
    for (const isa::Operand& operand : step.instruction->operands)
      if (operand.access == isa::Access::Read && operand.registers == registers)
        return &step;
  return nullptr;
}

} // namespace

std::optional<UnsetRead> findDisabledId(const Kernel& kernel, const FlowGraph& graph) {
  const LaunchInputs& inputs = kernel.descriptor->inputs;
  if (const Step* read = inputs.workgroupIdX ? nullptr : findRead(graph.steps, kWorkgroupIdX))
    return UnsetRead{kWorkgroupIdX, *read, *read, std::nullopt};
  if (inputs.workgroupIdY && inputs.workgroupIdZ)
    return std::nullopt;
  const std::uint32_t enabled = inputs.workgroupIdY ? 0xffff : 0xffff0000;
  for (const Block& block : graph.blocks)
    if (const Step* read = findRead(graph.stepsOf(block), kWorkgroupIdsYZ))
      if (inputs.workgroupIdY == inputs.workgroupIdZ ||
          isolatesOtherHalf(kernel, graph.stepsOf(block), enabled))
        return UnsetRead{kWorkgroupIdsYZ, *read, *read, std::nullopt};
  return std::nullopt;
}

} // namespace gcnregs::analysis
