// Finds the undefined registers that a kernel depends on. The search starts with every register
// that the launch does not set, and follows the undefined values forward until one has an effect.
// That register then counts as defined, and the search is repeated. A mere read is not reported,
// because compilers compute freely with values that they never use. Values are not followed through
// memory.

#include "analysis/undefined/undefined_reads.h"

#include "analysis/launch/launch_state.h"
#include "analysis/undefined/undefined_domain.h"

namespace gcnregs::analysis {
namespace {

/// The most undefined reads that are reported for one kernel. Finding each costs a pass over the
/// kernel.
constexpr size_t kMostReads = 8;

UndefinedPolicy policyOf(const Kernel& kernel, const Analysis& analysis) {
  const Descriptor& descriptor = *kernel.descriptor;
  const LaunchInputs& inputs = descriptor.inputs;
  const bool sharesRegisters = analysis.used.agprs != 0 && descriptor.accumOffset &&
                               *descriptor.accumOffset < analysis.used.vgprs;
  UndefinedPolicy policy{.slots = sharesRegisters ? Slots::aliasedAt(*descriptor.accumOffset)
                                                  : Slots(kernel.processor()),
                         .byCompiler = kernel.byCompiler,
                         .hasScratch = inputs.privateSegment};
  // A driver that fills the user SGPRs in its own way also passes the scratch resource in its own
  // way, so any buffer store may then be a spill.
  if (inputs.privateSegment && !inputs.listsUserSgprs)
    policy.bufferSpills = UndefinedPolicy::Spills::ThroughAnyBuffer;
  else if (inputs.privateSegmentBuffer)
    policy.bufferSpills = UndefinedPolicy::Spills::ThroughScratchResource;
  return policy;
}

/// The taint of v0 at the launch, where the work-item ids are packed. v0 has ten bits for each id
/// (AMDGPUUsage, "Initial Kernel Execution State"), and the bits of an id that is not enabled count
/// as undefined.
Taint packedIdsOf(const Kernel& kernel) {
  Taint ids{.slot = isa::kFirstVectorSlot, .origin = {isa::kFirstVectorSlot}};
  const std::vector<std::uint64_t>& shape = kernel.metadata.requiredWorkgroupShape;
  for (unsigned id = 0; id < 3; ++id) {
    // Where a workgroup has one work-item along an axis, 0 is the right id.
    const bool isRight = id < kernel.descriptor->inputs.workitemIds ||
                         (id < shape.size() && shape[id] == 1) ||
                         kernel.metadata.maxWorkgroupSize == 1U;
    (isRight ? ids.soundBits : ids.bits) |= 0x3ffU << (10 * id);
  }
  return ids;
}

Taints undefinedAtLaunch(const Kernel& kernel, const Slots& slots) {
  Taints state;
  RegisterSet& undefined = state.registers = allRegisters();
  undefined.assign(isa::kFirstTtmpSlot, isa::kFirstSpecialSlot - isa::kFirstTtmpSlot, false);
  undefined.assign(slots.of(kWorkgroupIdsYZ), 1, kernel.processor().workgroupIdInTtmp);
  // The six special registers from EXEC_LO up to XNACK_MASK count as defined.
  undefined.assign(slots.of(isa::registersOf(isa::Special::ExecLo)), 6, false);
  for (const LaunchValue& value : launchValues(kernel, *kernel.descriptor))
    for (unsigned index = 0; index < value.registers.count; ++index)
      undefined.assign(slots.of(value.registers) + index, 1, false);
  if (kernel.processor().packedWorkitemId)
    state.put(packedIdsOf(kernel));
  return state;
}

} // namespace

std::vector<UndefinedRead> findUndefinedReads(const Kernel& kernel, const Analysis& analysis,
                                              bool includeSomePaths) {
  assert(kernel.hasLaunchState());
  const Function& body = *analysis.body;
  UndefinedPolicy policy = policyOf(kernel, analysis);
  Taints atLaunch = undefinedAtLaunch(kernel, policy.slots);
  std::vector<UndefinedRead> reads;
  // Once an undefined read is found, its registers count as defined, so that the next read found
  // has another cause.
  auto find = [&](std::span<const BlockId> entries) {
    while (reads.size() < kMostReads) {
      const std::optional<UndefinedEffect> effect =
          followUndefined(body, entries, atLaunch, policy).effect;
      if (!effect)
        return;
      const Origin& origin = effect->origin;
      assert(atLaunch.registers.contains(origin.slot));
      isa::Registers registers = policy.slots.registerAt(origin.slot);
      registers.count = origin.count;
      const Instruction* read =
          origin.firstRead != nullptr ? origin.firstRead : effect->instruction;
      reads.push_back({registers, read->offset, effect->instruction->offset, effect->use,
                       policy.onEveryPath, entries.size() < body.entries.size(),
                       !atLaunch.isAsAtEntry(origin.slot)});
      atLaunch.registers.assign(origin.slot, origin.count, false);
    }
  };
  find(body.entries);
  // The firmware picks one entry for all waves, so the later entry is also checked on its own.
  if (body.entries.size() > 1)
    find(std::span(body.entries).last(1));
  policy.onEveryPath = false;
  if (includeSomePaths)
    find(body.entries);
  return reads;
}

} // namespace gcnregs::analysis
