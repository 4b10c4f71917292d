#include "analysis/launch_state.h"
#include "analysis/unset_values.h"
#include "rules/common.h"
#include "support/format.h"

namespace gcnregs::rules {
namespace {

std::string_view effectOf(isa::Use use) {
  switch (use) {
  case isa::Use::Address: return "an address";
  case isa::Use::StoredData: return "the data of a store";
  case isa::Use::Branch: return "a branch";
  case isa::Use::Argument: return "a call";
  case isa::Use::Value: break;
  }
  return "EXEC";
}

Drafts unsetReads(const Subject& subject, bool onEveryPath) {
  const Kernel& kernel = subject.kernel;
  // Code for the other wave size reads halves of masks that it never meant to.
  if (!kernel.hasLaunchState() || findForeignMask(subject))
    return {};
  Drafts drafts;
  for (const analysis::UnsetRead& read : findUnsetReads(kernel, subject.analysis, !onEveryPath)) {
    if (read.onEveryPath != onEveryPath)
      continue;
    const std::string name = nameOf(read.registers);
    Draft& draft = drafts.emplace_back(
        Draft{read.firstRead.offset,
              formatted("reads {}, which {}{}", name,
                        onEveryPath ? "nothing has set" : "is not set on every path",
                        read.use ? formatted("; the value reaches {}", effectOf(*read.use)) : "")});
    if (read.effect.offset != read.firstRead.offset)
      draft.notes.push_back(
          {read.effect.offset, formatted("it reaches {} here", effectOf(*read.use))});
    if (read.isFromLateEntry) {
      draft.notes.push_back(
          {Field::PreloadedKernargs,
           "firmware that preloads arguments skips the first 256 bytes; set it after those"});
      continue;
    }
    const bool isPointer = read.use == isa::Use::Address;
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
  if (!analysis.firstScratchAccess || !kernel.hasLaunchState() || !analysis.isExact() ||
      kernel.processor().architectedFlatScratch || writesFlatScratch(subject) ||
      !scratchDisabled(subject).empty())
    return std::nullopt;
  return Draft{
      analysis.firstScratchAccess->offset,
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
