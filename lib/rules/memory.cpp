// Memory that the launch has to provide: the arguments, and scratch.

#include "analysis/known_values.h"
#include "analysis/launch_state.h"
#include "rules/common.h"
#include "support/format.h"

namespace gcnregs::rules {
namespace {

using analysis::KnownValues;
using analysis::Step;

/// A made-up value for a pair that the launch sets, by which its copies are recognised.
constexpr std::uint64_t kMarker = 0x6b6b'2000'0000;

/// The first instruction that `matches`, given that `pair` holds the marker at launch.
std::optional<Step>
findWithMarker(const Subject& subject, isa::Registers pair,
               llvm::function_ref<bool(const isa::Instruction&, const KnownValues&)> matches) {
  KnownValues atEntry;
  atEntry.set(pair, kMarker);
  std::optional<Step> found;
  forEachStepWithValues(subject.kernel, subject.analysis.graph, atEntry,
                        [&](const Step& step, const KnownValues& values) {
                          if (!found && matches(*step.instruction, values))
                            found = step;
                        });
  return found;
}

/// Code adds the wave's offset to the first half of the scratch resource, and leaves the second.
/// Code that loads another address into the first half has made a resource of its own.
std::optional<Step> findScratchBufferAccess(const Subject& subject) {
  if (!subject.kernel.descriptor->inputs.privateSegmentBuffer || !subject.analysis.accessesBuffers)
    return std::nullopt;
  const bool replacesAddress =
      std::ranges::any_of(subject.analysis.graph.steps, [](const Step& step) {
        const isa::Instruction& instruction = *step.instruction;
        return instruction.result.count != 0 &&
               instruction.result.file == isa::RegisterFile::Sgpr &&
               instruction.result.first == 0 &&
               instruction.sources[0].registers != instruction.result;
      });
  if (replacesAddress)
    return std::nullopt;
  return findWithMarker(
      subject, {isa::RegisterFile::Sgpr, 2, 2},
      [](const isa::Instruction& instruction, const KnownValues& values) {
        const isa::Registers resource = instruction.sources[0].registers;
        return instruction.memory == isa::Memory::Buffer && resource.count == 4 &&
               values.get({resource.file, 2, static_cast<std::uint16_t>(resource.first + 2)}) ==
                   kMarker;
      });
}

/// Without architected flat scratch, code may point FLAT_SCRATCH at memory of its own.
bool bringsOwnScratch(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  return !kernel.processor().architectedFlatScratch && !kernel.descriptor->inputs.flatScratchInit &&
         writesFlatScratch(subject);
}

/// Whether the pointer is ever added to or indexed, which the loads' own offsets would not show.
bool mayMovePointer(const Subject& subject, isa::Registers pointer) {
  return std::ranges::any_of(subject.analysis.graph.steps, [&](const Step& step) {
    const isa::Operation operation = step.instruction->operation;
    const auto& [left, right] = step.instruction->sources;
    return operation != isa::Operation::Other && left.registers.file == pointer.file &&
           left.registers.first == pointer.first &&
           (operation == isa::Operation::ScalarLoad ? !right.isConstant : right.isConstant);
  });
}

} // namespace

bool writesFlatScratch(const Subject& subject) {
  return std::ranges::any_of(subject.analysis.graph.steps, [](const Step& step) {
    return std::ranges::any_of(step.instruction->operands, [](const isa::Operand& operand) {
      return operand.writes() && operand.registers.contains(isa::Special::FlatScratchLo);
    });
  });
}

Drafts kernargOverrun(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  if (!kernel.hasLaunchState())
    return {};
  const std::uint64_t inMetadata = kernel.metadata.kernargBytes.value_or(0);
  const std::uint64_t size = std::max<std::uint64_t>(kernel.descriptor->kernargBytes, inMetadata);
  const std::optional<isa::Registers> pointer =
      analysis::kernargPointerOf(kernel, *kernel.descriptor);
  if (size == 0 || !pointer ||
      (std::cmp_less(subject.analysis.highestLoadOffset, size) &&
       !mayMovePointer(subject, *pointer)))
    return {};

  constexpr std::uint64_t kFarthest = 1 << 24;
  std::uint64_t offset = 0;
  const std::optional<Step> load = findWithMarker(
      subject, *pointer, [&](const isa::Instruction& instruction, const KnownValues& values) {
        if (instruction.operation != isa::Operation::ScalarLoad)
          return false;
        const auto base = values.valueOf(instruction.sources[0]);
        const auto index = values.valueOf(instruction.sources[1]);
        offset = base && index ? *base + *index + instruction.displacement - kMarker : 0;
        return offset >= size && offset < kFarthest;
      });
  if (!load)
    return {};
  const std::uint64_t needed = offset + (4 * load->instruction->result.count);
  Draft draft{load->offset,
              formatted("loads an argument at offset {}, but has only {} of arguments", offset,
                        counted(size, "byte"))};
  if (kernel.descriptor->kernargBytes != 0)
    draft.notes.push_back({Field::KernargBytes, formatted("this load needs a size of {}", needed)});
  if (inMetadata != 0)
    draft.notes.push_back({Field::MetadataKernargBytes,
                           formatted("the metadata needs {}, and the argument in .args", needed)});
  return {draft};
}

Drafts scratchDisabled(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  if (!kernel.hasLaunchState())
    return {};
  const Descriptor& descriptor = *kernel.descriptor;
  const bool hasSize =
      descriptor.scratchBytes != 0 || descriptor.dynamicStack || kernel.metadata.scratchBytes > 0U;
  if (hasSize && descriptor.inputs.privateSegment)
    return {};
  std::optional<Step> access = subject.analysis.firstScratchAccess;
  if (!access || bringsOwnScratch(subject))
    access = findScratchBufferAccess(subject);
  if (!access)
    return {};

  Draft draft{access->offset, "accesses scratch, but asks for none"};
  if (!descriptor.inputs.privateSegment)
    draft.notes.push_back({Field::PrivateSegment, "the private segment is off; enable it"});
  if (!hasSize)
    draft.notes.push_back(
        {Field::ScratchBytes,
         "the private segment's size is 0; give the bytes that a work-item uses"});
  return {draft};
}

} // namespace gcnregs::rules
