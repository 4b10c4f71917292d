// Finds out how a kernel reaches its scratch. A scratch instruction shows that by its opcode. A
// buffer instruction reaches scratch only if its resource is the one that the launch put into
// s[0:3], so that is followed through the analysis of values.

#include "rules/support/scratch_access.h"

#include "analysis/values/value_query.h"

namespace gcnregs::rules {

using isa::Instruction;
using isa::Property;

// Code adds the wave's offset to the first half of the scratch resource, which holds the address,
// and leaves the second half alone. Code that puts another address into the first half has made a
// resource of its own, so its accesses do not count as scratch.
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
  for (const Instruction* access : body.memoryAccesses)
    if (analysis::usesScratchResource({&body, access}))
      return access;
  return nullptr;
}

bool bringsOwnScratch(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  return !kernel.processor().architectedFlatScratch && !kernel.descriptor->inputs.flatScratchInit &&
         subject.analysis.has(Property::WritesFlatScratch);
}

} // namespace gcnregs::rules
