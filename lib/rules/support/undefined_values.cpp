// Turns the reads of undefined registers that analysis/undefined finds into diagnostics. A note
// points at the place where the value has its effect. Where the launch could have filled the
// register, another note names the setting of the descriptor that would do so.

#include "rules/support/undefined_values.h"

#include "analysis/launch/allocation.h"
#include "analysis/launch/launch_state.h"
#include "analysis/launch/wave_size.h"
#include "analysis/undefined/undefined_reads.h"
#include "support/format.h"

namespace gcnregs::rules {
namespace {

using analysis::Use;
using isa::RegisterFile;

using analysis::GridInput;
using analysis::kWorkgroupIds;
using analysis::kWorkitemIds;

std::optional<Remark> explainVgpr(const Kernel& kernel, unsigned index) {
  if (index == 0 && kernel.processor().packedWorkitemId)
    return Remark{
        Field::WorkitemIds,
        kernel.descriptor->inputs.workitemIds == 1
            ? "only the work-item id X is enabled; set this to 1 for Y, or to 2 for Y and Z"
            : "the work-item id Z is not enabled; set this to 2"};
  if (index == 0 || index >= kWorkitemIds.size())
    return std::nullopt;
  if (kernel.processor().packedWorkitemId)
    return Remark{Field::WorkitemIds,
                  formatted("{} delivers the {} in bits {} to {} of v0", kernel.processor().name,
                            kWorkitemIds.at(index), 10 * index, (10 * index) + 9)};
  return Remark{
      Field::WorkitemIds,
      formatted("v{0} would hold the {1}, which is not enabled; if that is meant, set this to {0}",
                index, kWorkitemIds.at(index))};
}

/// Returns a note on why an SGPR does not hold the workgroup id that the code may expect there.
/// `place` is the register's position after the user SGPRs, so 0 is the first system SGPR.
std::optional<Remark> explainSystemSgpr(const Kernel& kernel, const LaunchInputs& inputs,
                                        unsigned place) {
  if (place >= kWorkgroupIds.size())
    return std::nullopt;
  if (kernel.processor().workgroupIdInTtmp) {
    const GridInput& id = kWorkgroupIds.at(place);
    return Remark{id.field, formatted("{} delivers the {} in {}", kernel.processor().name,
                                      id.meaning, id.placeInTtmp)};
  }
  const unsigned index = inputs.userSgprs + place;
  if (const GridInput& id = kWorkgroupIds.at(place); !(inputs.*id.isEnabled))
    return Remark{id.field,
                  formatted("s{} would hold the {}, which is not enabled", index, id.meaning)};
  for (const GridInput& earlier : kWorkgroupIds)
    if (!(inputs.*earlier.isEnabled))
      return Remark{earlier.field, formatted("s{} would hold the {} if the {} were enabled", index,
                                             kWorkgroupIds.at(place).meaning, earlier.meaning)};
  return std::nullopt;
}

/// Finds the setting that would give an undefined register the value which the code probably
/// expects there.
std::optional<Remark> explainUndefined(const Kernel& kernel, isa::Registers reg,
                                       bool isUsedAsPointer) {
  const LaunchInputs& inputs = kernel.descriptor->inputs;
  if (reg.file == RegisterFile::Vgpr)
    return explainVgpr(kernel, reg.first);
  if (reg.file == RegisterFile::Ttmp)
    return Remark{Field::WorkgroupIdY,
                  "ttmp7 would hold the workgroup ids Y and Z, but neither is enabled"};
  if (reg.file != RegisterFile::Sgpr)
    return std::nullopt;
  if (inputs.listsUserSgprs && !inputs.kernargPointer && isUsedAsPointer &&
      reg.first < inputs.userSgprs + 2)
    return Remark{
        Field::KernargPointer,
        formatted("s[{}:{}] may be meant to hold the kernarg pointer, which is not enabled",
                  reg.first & ~1, reg.first | 1)};
  if (reg.first < inputs.userSgprs)
    return Remark{Field::UserSgprs,
                  formatted("s{} is a user SGPR, but no input is enabled for it", reg.first)};
  return explainSystemSgpr(kernel, inputs, reg.first - inputs.userSgprs);
}

std::string_view effectOf(Use use) {
  switch (use) {
  case Use::Address: return "an address";
  case Use::StoredData: return "the data of a store";
  case Use::Branch: return "a branch";
  case Use::Argument: return "a call";
  case Use::Exec: return "EXEC";
  case Use::Any: break;
  }
  return "";
}

/// Whether the read takes the wave's scratch offset in a kernel that has no scratch, for an access
/// that only some paths make. A compiler expands an atomic on a generic pointer into such a path.
bool isScratchOffsetOfGenericAccess(const Subject& subject, const analysis::UndefinedRead& read) {
  const Kernel& kernel = subject.kernel;
  const analysis::Function& body = *subject.analysis.body;
  const isa::Registers offset{
      RegisterFile::Sgpr, 1,
      static_cast<std::uint16_t>(analysis::launchRegisters(kernel, *kernel.descriptor).sgprs)};
  const Offset firstBranch = body.lastOf(body.blocks.front()).offset;
  if (kernel.descriptor->inputs.privateSegment || kernel.processor().architectedFlatScratch ||
      read.registers != offset || read.firstRead > firstBranch || read.effect <= firstBranch)
    return false;
  // A workgroup id that is turned off would lie in the same register, so the use has to fit too:
  // the offset goes straight into the address of the resource that the access uses.
  const auto reader =
      std::ranges::find(body.instructions, read.firstRead, &isa::Instruction::offset);
  const auto access =
      std::ranges::find(body.memoryAccesses, read.effect, &isa::Instruction::offset);
  return reader != body.instructions.end() && access != body.memoryAccesses.end() &&
         ((*access)->is(isa::Property::AccessesScratch) ||
          ((*access)->is(isa::Property::AccessesBuffer) &&
           reader->result() == (*access)->source(0).registers.at(0)));
}

std::string describeRead(const analysis::UndefinedRead& read) {
  const std::string name = nameOf(read.registers);
  return formatted(
      "reads {}, which {}{}", read.isPackedId ? "a work-item id in " + name : name,
      read.isPackedId || read.onEveryPath ? "nothing has set" : "is not set on every path",
      read.use == Use::Any ? "" : formatted("; the value reaches {}", effectOf(read.use)));
}

} // namespace

Diagnostics reportUndefinedReads(const Subject& subject, UndefinedOn paths) {
  const bool onEveryPath = paths == UndefinedOn::EveryPath;
  const Kernel& kernel = subject.kernel;
  // Code that is written for the other wave size reads undefined halves of lane masks. Those reads
  // are only symptoms of what `wave-size-mismatch` reports, so such a kernel is skipped.
  if (!kernel.hasLaunchState() || !subject.analysis.isDecoded ||
      analysis::findForeignMask(kernel, subject.analysis))
    return {};
  Diagnostics diagnostics;
  for (const analysis::UndefinedRead& read :
       findUndefinedReads(kernel, subject.analysis, !onEveryPath)) {
    if (read.onEveryPath != onEveryPath)
      continue;
    Diagnostic& diagnostic = diagnostics.emplace_back(
        Diagnostic{read.firstRead,
                   {read.isPackedId ? "work-item-id" : "register", nameOf(read.registers)},
                   describeRead(read)});
    diagnostic.registers = read.registers;
    diagnostic.isCompilerHabit = onEveryPath && isScratchOffsetOfGenericAccess(subject, read);
    if (read.effect != read.firstRead)
      diagnostic.notes.push_back(
          {read.effect, formatted("it reaches {} here", effectOf(read.use))});
    if (read.isFromLateEntry) {
      diagnostic.notes.push_back(
          {Field::PreloadedKernargs,
           "firmware that preloads arguments skips the first 256 bytes; set it after those"});
      continue;
    }
    const bool isPointer = read.use == Use::Address;
    if (auto hint = explainUndefined(kernel, read.registers, isPointer); hint && onEveryPath)
      diagnostic.notes.push_back(std::move(*hint));
  }
  return diagnostics;
}

} // namespace gcnregs::rules
