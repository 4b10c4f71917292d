#pragma once

// Follows undefined values through one function and its callees, to find the first place where such
// a value has an effect.

#include "analysis/dataflow/solver.h"
#include "analysis/undefined/taints.h"
#include "analysis/undefined/undefined_reads.h"

namespace gcnregs::analysis {

/// Everything besides the code that the search for undefined values depends on. It is part of the
/// key under which a callee's result is cached, so kernels with equal policies share that result.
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
  /// The first effect of an undefined value, in the order of the code.
  std::optional<UndefinedEffect> effect;
  /// The taints of the registers that, at the function's return, hold values computed from
  /// undefined inputs.
  llvm::SmallVector<Taint, 0> returned;
};

/// Follows the undefined values in `atEntry` from the given entries of a function, and into its
/// callees. `depth` is the number of calls that led to this function.
UndefinedOutcome followUndefined(const Function& function, std::span<const BlockId> entries,
                                 const Taints& atEntry, const UndefinedPolicy& policy,
                                 unsigned depth = 0);

} // namespace gcnregs::analysis
