#pragma once

// Finds the signals and waits of gfx12's split barrier that do not take turns.

#include "analysis/cfg/function.h"

namespace gcnregs::analysis {

struct UnpairedBarrier {
  enum class Kind : std::uint8_t { StrayWait, SecondSignal, EndAfterSignal };

  Kind kind;
  const Instruction* instruction;
  const Instruction* signal; ///< The signal that has had no wait. It is null for a stray wait.
  bool isOnEveryPath;
};

/// Get the list with `Function::cached`.
struct UnpairedBarriers : std::vector<UnpairedBarrier> {
  explicit UnpairedBarriers(const Function& function);
};

/// Whether a function or its callees may take part in a barrier. Get it with
/// `Function::summarized`.
struct MaySynchronize {
  explicit MaySynchronize(const Function& function);
  bool value;
};

} // namespace gcnregs::analysis
