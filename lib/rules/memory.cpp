// Memory that the launch has to provide: the arguments, and scratch.

#include "analysis/calling_convention.h"
#include "analysis/launch_state.h"
#include "rules/common.h"
#include "support/format.h"

namespace gcnregs::rules {
namespace {

using analysis::KeyValues;
using analysis::Value;
using isa::Instruction;
using isa::Property;

/// Code adds the wave's offset to the first half of the scratch resource, and leaves the second.
/// Code that loads another address into the first half has made a resource of its own.
const Instruction* findScratchBufferAccess(const Subject& subject) {
  const analysis::Function& body = *subject.analysis.body;
  if (!subject.kernel.descriptor->inputs.privateSegmentBuffer ||
      !body.has(Property::AccessesBuffer))
    return nullptr;
  const bool replacesAddress =
      std::ranges::any_of(body.instructions, [](const Instruction& instruction) {
        const isa::Registers result = instruction.result();
        return result.count != 0 && result.file == isa::RegisterFile::Sgpr && result.first == 0 &&
               instruction.source(0).registers != result;
      });
  if (replacesAddress)
    return nullptr;
  for (const Instruction& instruction : body.instructions)
    if (instruction.is(Property::AccessesBuffer) &&
        body.cached<KeyValues>().of(instruction) ==
            Value::atEntry(analysis::convention::kScratchResourceMark))
      return &instruction;
  return nullptr;
}

/// Without architected flat scratch, code may point FLAT_SCRATCH at memory of its own.
bool bringsOwnScratch(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  return !kernel.processor().architectedFlatScratch && !kernel.descriptor->inputs.flatScratchInit &&
         subject.analysis.has(Property::WritesFlatScratch);
}

/// Whether a load's own offset is too high, or the pointer is added to or indexed. Most kernels do
/// neither, and their values need not be followed.
bool mayReachPast(const analysis::Function& body, isa::Registers pointer, std::uint64_t size) {
  return std::ranges::any_of(body.instructions, [&](const Instruction& instruction) {
    if (!instruction.is(Property::WritesScalar))
      return false;
    const bool isLoad = instruction.opcode().isScalarLoad();
    if (isLoad && std::cmp_greater_equal(instruction.form->displacement, size))
      return true;
    return (isLoad || instruction.operation() != isa::Operation::Other) &&
           instruction.source(0).registers.at(0) == pointer.at(0) &&
           instruction.source(1).isConstant != isLoad;
  });
}

} // namespace

Drafts kernargOverrun(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  if (!kernel.hasLaunchState())
    return {};
  const std::uint64_t inMetadata = kernel.metadata.kernargBytes.value_or(0);
  const std::uint64_t size = std::max<std::uint64_t>(kernel.descriptor->kernargBytes, inMetadata);
  const std::optional<isa::Registers> pointer =
      analysis::kernargPointerOf(kernel, *kernel.descriptor);
  const analysis::Function& body = *subject.analysis.body;
  if (size == 0 || !pointer || !mayReachPast(body, *pointer, size))
    return {};

  constexpr std::uint64_t kFarthest = 1 << 24;
  std::uint64_t offset = 0;
  const auto load = std::ranges::find_if(body.instructions, [&](const Instruction& instruction) {
    if (!instruction.opcode().isScalarLoad() || instruction.result().count == 0)
      return false;
    const Value address = body.cached<KeyValues>().of(instruction);
    offset = address.offset;
    return address.base == Value::Base::Entry && address.slot == pointer->first && offset >= size &&
           offset < kFarthest;
  });
  if (load == body.instructions.end())
    return {};
  const std::uint64_t needed = offset + (4 * load->result().count);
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
  const Instruction* access = subject.analysis.first(Property::AccessesScratch);
  if (access == nullptr || bringsOwnScratch(subject))
    access = findScratchBufferAccess(subject);
  if (access == nullptr)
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
