#pragma once

// Finds the instructions of a compiled kernel that spill registers and reload them.

#include "analysis/cfg/analysis.h"
#include "model/annotation.h"

namespace gcnregs::analysis {

/// An instruction that spills or reloads.
struct SpillSite {
  const Instruction* instruction = nullptr;
  Spill spill;
  /// The registers that the instruction saves or restores. Empty if the instruction saves a
  /// constant.
  isa::Registers registers;
  /// The spill slot of the first register. Scratch memory, VGPR lanes and AGPRs each have their own
  /// numbering of slots.
  std::int64_t slot = 0;
};

/// The spills and reloads of one of a compiled kernel's functions, in order.
std::vector<SpillSite> findSpills(const Kernel& kernel, const Analysis& analysis,
                                  const Function& function);

/// The number of registers that a compiled kernel's known callees spill, including their saves of
/// callee-saved registers. A compiler's metadata counts only the kernel's own spills.
unsigned spillsOfCallees(const Kernel& kernel, const Analysis& analysis);

} // namespace gcnregs::analysis
