#pragma once

// Tells which registers hold a value at each instruction of a kernel and its callees, and where the
// most registers are live at once.

#include "analysis/cfg/analysis.h"
#include "analysis/liveness/live_domains.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace gcnregs::analysis {

/// The registers that hold a value just before and just after one instruction. `after` includes
/// every register that the instruction writes, even if nothing reads the result.
struct LiveAround {
  const Instruction& instruction;
  RegisterSpan before;
  RegisterSpan after;
  Live counts; ///< For each register file, the larger of the counts of `before` and `after`.
};

/// The instruction at which the most vector registers are live. Ties go to the instruction with
/// more live SGPRs, and then to the one that comes first.
struct Peak {
  const Function* function = nullptr;
  const Instruction* instruction = nullptr;
  Live counts;
  RegisterSet registers;
  /// True if `registers` is the set after the instruction, and false if it is the set before.
  bool isAfter = false;

  [[nodiscard]] bool isBelow(const Live& others, Offset offset) const;
};

/// The circumstances in which a kernel calls one function, joined over all the calls. The function
/// is analysed once, for that joined context.
struct LiveContext {
  RegisterSet definedAtEntry; ///< The registers that some path has written before the call.
  bool hasLanesOff = false;   ///< Some call is made with lanes off.
  LiveLayers atReturn = {};

  bool join(const LiveContext& other);
  auto operator<=>(const LiveContext&) const = default;
};

/// The liveness of one function in one context. Kernels that call the function in the same context
/// share one result.
class FunctionLiveness {
public:
  /// The key is the context, and how many words of a register set the function needs.
  FunctionLiveness(const Function& function, const std::pair<LiveContext, unsigned>& key);

  /// Visits each instruction, from the last to the first, with the registers that are live around
  /// it. Those sets are not stored, so each call solves the function again.
  void forEach(llvm::function_ref<void(const LiveAround&)> visit) const;

  const Function& function;
  const LiveContext context;
  Live most;
  Peak peak;
  std::map<const Function*, LiveContext> callees;
  /// True once an annotated listing has given each instruction of this function a row.
  bool isListed = false;

private:
  unsigned words;
};

/// Returns the liveness of each function in `analysis.functions`, in the same order.
std::vector<FunctionLiveness*> livenessOf(const Kernel& kernel, const Analysis& analysis);

Live peakLiveness(const Kernel& kernel, const Analysis& analysis);

} // namespace gcnregs::analysis
