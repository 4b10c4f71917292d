// A FLAT address lies in LDS if its high word is the shared aperture, so code that never learns the
// aperture cannot reach LDS in that way. SITargetLowering::getSegmentAperture in LLVM's
// SIISelLowering.cpp shows where code gets it: from a register since gfx9, and before that from the
// queue or from a hidden argument. Pointers pass through memory, so the aperture is not traced to
// single accesses.

#include "rules/support/flat_lds.h"

#include "analysis/launch/launch_state.h"
#include "rules/support/argument_loads.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::rules {
namespace {

/// The number of FLAT accesses in a function.
struct FlatAccessCount {
  explicit FlatAccessCount(const analysis::Function& function)
      : value(llvm::count_if(function.memoryAccesses, [](const isa::Instruction* access) {
          return access->opcode().space == isa::Space::Flat;
        })) {}
  unsigned value;
};

bool mayReadSharedAperture(const isa::Instruction& instruction, const Hardware& hardware) {
  // These are ID_MEM_BASES and the width of a hardware register's number in LLVM's SIDefines.h.
  constexpr unsigned kMemoryBases = 15;
  constexpr unsigned kNumberMask = 0x3f;
  if (instruction.opcode().has(isa::Trait::GetsHardwareRegister))
    return hardware.generation < 12 && (instruction.immediate & kNumberMask) == kMemoryBases;
  // An aperture such as src_shared_base is a source that is neither a register nor a constant.
  auto isAperture = [&](unsigned index) {
    const isa::Source source = instruction.source(index);
    return !source.isConstant && source.registers.count == 0 &&
           !instruction.is(isa::Property::ReadsScratchAperture);
  };
  using enum isa::Operation;
  switch (instruction.operation()) {
  case Other:
  case GetPc:
  case SetVgprBanks:
  case SetHardwareRegister: return false;
  case Move:
  case Absolute:
  case Not:
  case SignExtend16: return isAperture(0);
  // The second source of an instruction such as s_and_saveexec_b64 is EXEC, which is implicit.
  default: return isAperture(0) || (isAperture(1) && !instruction.is(isa::Property::ChangesExec));
  }
}

/// Whether some instruction of a function may read the shared aperture from a register.
struct ReadsSharedAperture {
  explicit ReadsSharedAperture(const analysis::Function& function)
      : value(llvm::any_of(function.instructions, [&](const isa::Instruction& instruction) {
          return mayReadSharedAperture(instruction, *function.hardware);
        })) {}
  bool value;
};

/// Whether the kernel loads the argument `hidden_shared_base`, or calls a function that might. LLVM
/// lists that argument even if the kernel has no use for it.
bool mayLoadApertureArgument(const Kernel& kernel, const analysis::Analysis& analysis) {
  const std::optional<std::uint32_t> offset = kernel.metadata.sharedApertureOffset;
  const std::optional<isa::Registers> pointer =
      analysis::kernargPointerOf(kernel, *kernel.descriptor);
  if (!offset || !pointer)
    return false;
  return analysis.functions.size() > 1 || analysis.callsUnknownCode() ||
         llvm::any_of(analysis.body->memoryAccesses, [&](const isa::Instruction* load) {
           const std::optional<std::uint64_t> start =
               argumentOffsetOf({analysis.body.get(), load}, *pointer);
           return start && *start <= *offset && *offset < *start + load->form->accessBytes;
         });
}

bool mayKnowSharedAperture(const Kernel& kernel, const analysis::Analysis& analysis) {
  if (kernel.processor().generation < 9)
    return kernel.descriptor &&
           (kernel.descriptor->inputs.queuePointer || mayLoadApertureArgument(kernel, analysis));
  return analysis.callsUnknownCode() ||
         llvm::any_of(analysis.functions, [](const analysis::Function* function) {
           return function->cached<ReadsSharedAperture>().value;
         });
}

} // namespace

unsigned countFlatAccessesToLds(const Kernel& kernel, const analysis::Analysis& analysis) {
  unsigned count = 0;
  for (const analysis::Function* function : analysis.functions)
    count += function->cached<FlatAccessCount>().value;
  return count != 0 && mayKnowSharedAperture(kernel, analysis) ? count : 0;
}

} // namespace gcnregs::rules
