#include "rules/rule.h"
#include "support/format.h"

namespace gcnregs::rules {

Drafts misaligned(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  Drafts drafts;
  if (const isa::Instruction* instruction = subject.analysis.firstOddTuple)
    drafts.push_back(
        {instruction->offset,
         formatted("has the tuple {}, but on {} one has to start at an even register",
                   nameOf(analysis::oddTupleIn(*instruction)), kernel.processor().name)});
  if (kernel.entryMisalignment != 0)
    drafts.push_back(
        {kernel.entry,
         formatted("starts {} bytes past a multiple of {}; put .p2align 8 before its label",
                   kernel.entryMisalignment, kEntryAlignment)});
  if (kernel.descriptorMisalignment != 0)
    drafts.push_back(
        {Field::Descriptor,
         formatted("has its descriptor at no multiple of {} bytes; put .p2align 6 before it",
                   kDescriptorAlignment)});
  return drafts;
}

} // namespace gcnregs::rules
