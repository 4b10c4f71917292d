#include "analysis/launch/launch_state.h"
#include "analysis/undefined/undefined_reads.h"
#include "rules/support/common.h"
#include "support/format.h"

namespace gcnregs::rules {
namespace {

using analysis::Use;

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

std::string describe(const analysis::UnsetRead& read) {
  const std::string name = nameOf(read.registers);
  return formatted(
      "reads {}, which {}{}", read.isPackedId ? "a work-item id in " + name : name,
      read.isPackedId || read.onEveryPath ? "nothing has set" : "is not set on every path",
      read.use == Use::Any ? "" : formatted("; the value reaches {}", effectOf(read.use)));
}

Drafts unsetReads(const Subject& subject, bool onEveryPath) {
  const Kernel& kernel = subject.kernel;
  // Code for the other wave size reads halves of masks that it never meant to.
  if (!kernel.hasLaunchState() || !subject.analysis.isDecoded || findForeignMask(subject))
    return {};
  Drafts drafts;
  for (const analysis::UnsetRead& read : findUnsetReads(kernel, subject.analysis, !onEveryPath)) {
    if (read.onEveryPath != onEveryPath)
      continue;
    Draft& draft = drafts.emplace_back(
        Draft{read.firstRead,
              {read.isPackedId ? "work-item-id" : "register", nameOf(read.registers)},
              describe(read)});
    draft.registers = read.registers;
    if (read.effect != read.firstRead)
      draft.notes.push_back({read.effect, formatted("it reaches {} here", effectOf(read.use))});
    if (read.isFromLateEntry) {
      draft.notes.push_back(
          {Field::PreloadedKernargs,
           "firmware that preloads arguments skips the first 256 bytes; set it after those"});
      continue;
    }
    const bool isPointer = read.use == Use::Address;
    if (auto hint = analysis::explainUnset(kernel, *kernel.descriptor, read.registers, isPointer);
        hint && onEveryPath)
      draft.notes.push_back({hint->field, std::move(hint->message)});
  }
  return drafts;
}

// AMDGPUUsage, "Kernel Prolog": without architected flat scratch, the code has to set it.
std::optional<Draft> unsetFlatScratch(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  const analysis::Analysis& analysis = subject.analysis;
  const isa::Instruction* access = analysis.first(isa::Property::AccessesScratch);
  if (access == nullptr || !kernel.hasLaunchState() || !analysis.isExact() ||
      kernel.processor().architectedFlatScratch || analysis.has(isa::Property::WritesFlatScratch) ||
      !scratchDisabled(subject).empty())
    return std::nullopt;
  return Draft{
      access->offset,
      {"flat-scratch"},
      formatted("accesses scratch through FLAT_SCRATCH, which nothing has set; on {} set it to the "
                "flat scratch base plus the wave's offset",
                kernel.processor().name)};
}

} // namespace

Drafts uninitializedRead(const Subject& subject) {
  Drafts drafts = unsetReads(subject, true);
  if (std::optional<Draft> draft = unsetFlatScratch(subject))
    drafts.push_back(std::move(*draft));
  return drafts;
}

Drafts maybeUninitialized(const Subject& subject) { return unsetReads(subject, false); }

} // namespace gcnregs::rules
