#pragma once

#include "analysis/cfg/analysis.h"
#include "analysis/liveness/live_domains.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace gcnregs::analysis {

/// The registers that hold a value around one instruction. `after` includes all that it writes.
struct LiveAround {
  const Instruction& instruction;
  RegisterSpan before;
  RegisterSpan after;
  Live counts; ///< For each file, the larger of the two.
};

/// The instruction with the most live vector registers, and then SGPRs, and then the first.
struct Peak {
  const Function* function = nullptr;
  const Instruction* instruction = nullptr;
  Live counts;
  RegisterSet registers;
  bool isAfter = false; ///< `registers` are those after the instruction.

  [[nodiscard]] bool isBelow(const Live& others, Offset offset) const;
};

/// What a kernel's calls of one function have in common. A function is analysed once for all of
/// them.
struct LiveContext {
  RegisterSet definedAtEntry; ///< The registers that some path has written before the call.
  bool hasLanesOff = false;   ///< Some call is made with lanes off.
  LiveLayers atReturn = {};

  bool join(const LiveContext& other);
  auto operator<=>(const LiveContext&) const = default;
};

/// The liveness of one function in one context. Kernels that call it alike share this.
class FunctionLiveness {
public:
  /// The key is the context, and how many words of a register set the function needs.
  FunctionLiveness(const Function& function, const std::pair<LiveContext, unsigned>& key);

  /// Solves anew, and visits each instruction from the last to the first.
  void forEach(llvm::function_ref<void(const LiveAround&)> visit) const;

  const Function& function;
  const LiveContext context;
  Live most;
  Peak peak;
  std::map<const Function*, LiveContext> callees;
  bool isListed = false; ///< An annotation has had a row for each of its instructions.

private:
  unsigned words;
};

/// One for each of `analysis.functions`.
std::vector<FunctionLiveness*> livenessOf(const Kernel& kernel, const Analysis& analysis);

Live peakLiveness(const Kernel& kernel, const Analysis& analysis);

} // namespace gcnregs::analysis
