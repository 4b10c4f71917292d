// scratch-overrun: an access to scratch at a constant address ends past the size that the kernel
// asks for. Only the kernel's own code is judged, since a callee's addresses rest on the stack
// pointer. The access that reaches farthest is reported.

#include "analysis/values/constant_bounds.h"
#include "analysis/values/value_query.h"
#include "rules/support/scratch_access.h"
#include "support/format.h"
#include "support/text.h"

namespace gcnregs::rules {
namespace {

using analysis::Site;
using analysis::Value;
using isa::Instruction;
using isa::Property;

/// The number of bytes from the start of a work-item's scratch to the end of an access. It is empty
/// unless the address is a constant.
std::optional<std::int64_t> endOfAccess(Site site) {
  const Instruction& access = *site.instruction;
  const bool isBuffer = access.is(Property::AccessesBuffer);
  std::int64_t end = access.memoryOffset() + access.form->accessBytes;
  for (const isa::Operand operand : access.reads()) {
    // The SGPRs of a buffer access hold the resource and the offset of the whole wave, so they add
    // nothing to the address within a work-item's scratch.
    if (operand.role != isa::Role::Address || (isBuffer && !operand.registers.isVector()))
      continue;
    const Value part = operand.registers.count == 1 ? valueOf(site, operand.registers) : Value();
    if (!part.isConstant())
      return std::nullopt;
    end += static_cast<std::int32_t>(part.offset);
  }
  return end;
}

} // namespace

Diagnostics scratchOverrun(const Subject& subject) {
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
  for (const Instruction* access : body.memoryAccesses) {
    const Site site{&body, access};
    const bool isBuffer = usesResource && access->is(Property::AccessesBuffer);
    if (!isBuffer && !access->is(Property::AccessesScratch))
      continue;
    const std::int64_t most =
        access->memoryOffset() + access->form->accessBytes + constantBoundOf(site);
    if (most <= needed || (isBuffer && !usesScratchResource(site)))
      continue;
    if (const std::optional<std::int64_t> end = endOfAccess(site); end > needed) {
      worst = access;
      needed = *end;
    }
  }
  if (worst == nullptr || worst->opcode().unit != isa::Unit::VectorMemory)
    return {};
  const std::int64_t rounded = (needed + 3) / 4 * 4;
  Diagnostic diagnostic{
      worst->offset,
      {"past-size", size},
      formatted("accesses scratch past its {} for each work-item", counted(size, "byte")),
      {{Field::ScratchBytes, formatted("this access needs a size of {}", rounded)}}};
  return {measured(diagnostic, "scratch beyond the size", rounded - size)};
}

} // namespace gcnregs::rules
