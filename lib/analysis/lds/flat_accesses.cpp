// A FLAT address lies in LDS if its high word is the shared aperture, so code that never learns the
// aperture cannot reach LDS in that way. SITargetLowering::getSegmentAperture in LLVM's
// SIISelLowering.cpp shows where code gets it: from a register since gfx9, and before that from the
// queue or from a hidden argument. Pointers pass through memory, so the aperture is not traced to
// single accesses.

#include "analysis/lds/flat_accesses.h"

#include "analysis/launch/argument_loads.h"
#include "analysis/launch/launch_state.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::analysis {
namespace {

/// Whether the kernel loads the argument `hidden_shared_base`, or calls a function that might. LLVM
/// lists that argument even if the kernel has no use for it.
bool mayLoadApertureArgument(const Kernel& kernel, const Analysis& analysis) {
  const std::optional<std::uint32_t> offset = kernel.metadata.sharedApertureOffset;
  const std::optional<isa::Registers> pointer = kernargPointerOf(kernel, *kernel.descriptor);
  if (!offset || !pointer)
    return false;
  return analysis.functions.size() > 1 || analysis.callsUnknownCode() ||
         llvm::any_of(analysis.body->memoryAccesses, [&](const isa::Instruction* load) {
           const std::optional<std::uint64_t> start =
               argumentOffsetOf({analysis.body.get(), load}, *pointer);
           return start && *start <= *offset && *offset < *start + load->form->accessBytes;
         });
}

bool mayKnowSharedAperture(const Kernel& kernel, const Analysis& analysis) {
  if (kernel.processor().generation < 9)
    return kernel.descriptor &&
           (kernel.descriptor->inputs.queuePointer || mayLoadApertureArgument(kernel, analysis));
  return analysis.callsUnknownCode() || analysis.has(isa::Property::ReadsSharedAperture);
}

} // namespace

unsigned countFlatAccessesToLds(const Kernel& kernel, const Analysis& analysis) {
  unsigned count = 0;
  for (const Function* function : analysis.functions)
    count += function->flatAccesses;
  return count != 0 && mayKnowSharedAperture(kernel, analysis) ? count : 0;
}

} // namespace gcnregs::analysis
