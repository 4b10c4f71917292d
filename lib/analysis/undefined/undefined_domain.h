#pragma once

#include "analysis/dataflow/solver.h"
#include "analysis/undefined/taints.h"
#include "analysis/undefined/undefined_reads.h"

namespace gcnregs::analysis {

/// All that the search depends on besides the code, so that kernels can share what a callee gave.
struct UnsetPolicy {
  enum class Spills : std::uint8_t { None, ThroughScratchResource, ThroughAnyBuffer };

  Slots slots;
  bool onEveryPath = true;
  bool byCompiler = false;
  bool hasScratch = false;
  Spills bufferSpills = Spills::None;

  auto operator<=>(const UnsetPolicy&) const = default;
};

struct UnsetEffect {
  Origin origin;
  const Instruction* instruction = nullptr;
  Use use = Use::Any;
};

struct UnsetOutcome {
  std::optional<UnsetEffect> effect;    ///< The first in the order of the code.
  llvm::SmallVector<Taint, 0> returned; ///< What the function computes from unset inputs.
};

/// Follows what is unset from some entries of a function, and into its callees.
UnsetOutcome followUnset(const Function& function, std::span<const BlockId> entries,
                         const Taints& atEntry, const UnsetPolicy& policy, unsigned depth = 0);

} // namespace gcnregs::analysis
