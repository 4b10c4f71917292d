#include "analysis/cfg/calling_convention.h"
#include "analysis/dataflow/def_use.h"
#include "rules/support/common.h"
#include "support/format.h"

namespace gcnregs::rules {
namespace {

using analysis::KeyValues;
using analysis::Value;
using isa::Instruction;
using isa::Property;

bool usesScratchResource(const analysis::Function& body, const Instruction& instruction) {
  return instruction.is(Property::AccessesBuffer) &&
         body.cached<KeyValues>().of(instruction) ==
             Value::atEntry(analysis::convention::kScratchResourceMark);
}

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
    if (usesScratchResource(body, instruction))
      return &instruction;
  return nullptr;
}

/// Without architected flat scratch, code may point FLAT_SCRATCH at memory of its own.
bool bringsOwnScratch(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  return !kernel.processor().architectedFlatScratch && !kernel.descriptor->inputs.flatScratchInit &&
         subject.analysis.has(Property::WritesFlatScratch);
}

/// The bytes up to the end of an access whose address is a constant.
std::optional<std::int64_t> endOfAccess(analysis::Site site) {
  const Instruction& access = *site.instruction;
  const bool isBuffer = access.is(Property::AccessesBuffer);
  std::int64_t end = access.memoryOffset();
  unsigned words = access.result().count;
  for (const isa::Operand operand : access.reads()) {
    if (operand.role == isa::Role::Data)
      words = operand.registers.count;
    // A buffer's SGPRs hold the resource, and the offset of the whole wave.
    if (operand.role == isa::Role::Data || operand.isImplicit ||
        (isBuffer && !operand.registers.isVector()))
      continue;
    const std::optional<std::uint32_t> part = constantAt(site, operand.registers);
    if (!part)
      return std::nullopt;
    end += static_cast<std::int32_t>(*part);
  }
  return end + (words > 1 ? 4 * words : 1); // One register may take only a byte.
}

} // namespace

Drafts scratchOverrun(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  if (!kernel.hasLaunchState() || kernel.descriptor->dynamicStack || bringsOwnScratch(subject))
    return {};
  const std::int64_t size = std::max<std::uint64_t>(kernel.descriptor->scratchBytes,
                                                    kernel.metadata.scratchBytes.value_or(0));
  if (size == 0)
    return {};
  const analysis::Function& body = *subject.analysis.body;
  const bool usesResource = findScratchBufferAccess(subject) != nullptr;
  const Instruction* worst = nullptr;
  std::int64_t needed = size;
  for (const Instruction& instruction : body.instructions) {
    if (!instruction.is(Property::AccessesScratch) &&
        (!usesResource || !usesScratchResource(body, instruction)))
      continue;
    if (const std::int64_t end = endOfAccess({&body, &instruction}).value_or(0); end > needed) {
      worst = &instruction;
      needed = end;
    }
  }
  if (worst == nullptr || worst->opcode().unit != isa::Unit::VectorMemory)
    return {};
  const std::int64_t rounded = (needed + 3) / 4 * 4;
  Draft draft{worst->offset,
              {"past-size", size},
              formatted("accesses scratch past its {} for each work-item", counted(size, "byte")),
              {{Field::ScratchBytes, formatted("this access needs a size of {}", rounded)}}};
  return {measured(draft, "scratch beyond the size", rounded - size)};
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

  Draft draft{access->offset, {"no-scratch"}, "accesses scratch, but asks for none"};
  if (!descriptor.inputs.privateSegment)
    draft.notes.push_back({Field::PrivateSegment, "the private segment is off; enable it"});
  if (!hasSize)
    draft.notes.push_back(
        {Field::ScratchBytes,
         "the private segment's size is 0; give the bytes that a work-item uses"});
  return {draft};
}

} // namespace gcnregs::rules
