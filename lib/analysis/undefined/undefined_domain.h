#pragma once

#include "analysis/dataflow/solver.h"
#include "analysis/undefined/taints.h"
#include "analysis/undefined/undefined_reads.h"

namespace gcnregs::analysis {

/// All that the search depends on besides the code, so that kernels can share what a callee gave.
struct UndefinedPolicy {
  enum class Spills : std::uint8_t { None, ThroughScratchResource, ThroughAnyBuffer };

  Slots slots;
  bool onEveryPath = true;
  bool byCompiler = false;
  bool hasScratch = false;
  Spills bufferSpills = Spills::None;
  bool isInCallee = false; ///< The function may have been called with lanes off.

  auto operator<=>(const UndefinedPolicy&) const = default;
};

struct UndefinedEffect {
  Origin origin;
  const Instruction* instruction = nullptr;
  Use use = Use::Any;
};

struct UndefinedOutcome {
  std::optional<UndefinedEffect> effect; ///< The first in the order of the code.
  llvm::SmallVector<Taint, 0> returned;  ///< What the function computes from unset inputs.
};

/// Follows what is unset from some entries of a function, and into its callees.
UndefinedOutcome followUndefined(const Function& function, std::span<const BlockId> entries,
                                 const Taints& atEntry, const UndefinedPolicy& policy,
                                 unsigned depth = 0);

} // namespace gcnregs::analysis
