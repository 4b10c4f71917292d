// misaligned: a register tuple, the kernel's entry or its descriptor does not start where the
// hardware requires. The rule looks through the instructions for tuples that start at an odd
// register on a processor that forbids this. For the entry and the descriptor, it reports the
// misalignment that was recorded when the input was read.

#include "rules/support/code_findings.h"
#include "support/format.h"

namespace gcnregs::rules {

namespace {

Diagnostics oddTuples(const Subject& subject) {
  Diagnostics places;
  for (const analysis::Function* function : subject.analysis.functions) {
    if (function->firstOddTuple == nullptr)
      continue;
    for (const isa::Instruction& instruction : function->instructions)
      if (const isa::Registers tuple = analysis::oddTupleIn(instruction); tuple.count != 0)
        places.push_back(
            {instruction.offset,
             {"tuple", nameOf(tuple)},
             formatted("has the tuple {}, but on {} one has to start at an even register",
                       nameOf(tuple), subject.kernel.processor().name)});
  }
  std::ranges::stable_sort(places, {}, &Diagnostic::anchor);
  return asOneFault(std::move(places));
}

} // namespace

Diagnostics misaligned(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  Diagnostics diagnostics = oddTuples(subject);
  if (kernel.entryMisalignment != 0)
    diagnostics.push_back(
        {kernel.entry,
         {"entry", kernel.entryMisalignment},
         formatted("starts {} bytes past a multiple of {}; put .p2align 8 before its label",
                   kernel.entryMisalignment, kEntryAlignment)});
  if (kernel.descriptorMisalignment != 0)
    diagnostics.push_back(
        {Field::Descriptor,
         {"descriptor"},
         formatted("has its descriptor at no multiple of {} bytes; put .p2align 6 before it",
                   kDescriptorAlignment)});
  return diagnostics;
}

} // namespace gcnregs::rules
