#pragma once

#include "analysis/cfg/analysis.h"
#include "model/annotation.h"

namespace gcnregs::analysis {

/// An instruction that spills or reloads.
struct SpillSite {
  const Instruction* instruction = nullptr;
  Spill spill;
  isa::Registers registers; ///< Those that it saves or restores. None if it saves a constant.
  std::int64_t slot = 0;    ///< That of the first register. Each place numbers its own.
};

/// The spills and reloads of one of a compiled kernel's functions, in order.
std::vector<SpillSite> findSpills(const Kernel& kernel, const Analysis& analysis,
                                  const Function& function);

/// The registers that a compiled kernel's known callees save, the callee-saved ones included. A
/// compiler's metadata counts only the kernel's own spills.
unsigned spillsOfCallees(const Kernel& kernel, const Analysis& analysis);

} // namespace gcnregs::analysis
