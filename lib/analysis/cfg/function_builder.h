#pragma once

// `FunctionBuilder` builds the graph of one function, including the edges of jumps and calls
// through registers. `Program` drives it.

#include "analysis/cfg/graph_builder.h"

namespace gcnregs::analysis {

/// Builds one function. Jumps and calls through registers are resolved while values are being
/// followed, so the code that they uncover joins the same run of the solver.
class FunctionBuilder {
public:
  /// The first of `entries` has to be the entry in the function's key. `presumed` lists further
  /// offsets that an unknown jump may reach.
  FunctionBuilder(Program& program, Function& function, std::span<const Offset> entries,
                  std::span<const Offset> presumed);

  /// Builds as far as possible. Returns the key of a callee that has to be built before `advance`
  /// is called again, or nothing once the function is finished.
  std::optional<FunctionKey> advance();

private:
  bool settleWithoutValues();
  [[nodiscard]] bool reloadsReturnAddress(const Block& block) const;
  std::optional<FunctionKey> followValues();
  void resolveJump(BlockId id, const Values& values);
  std::optional<FunctionKey> resolveCall(BlockId id, const Values& values);
  llvm::SmallVector<std::int64_t, 4> targetsOf(BlockId id, const Values& values);
  FunctionKey withPassedTargets(const Function& callee, const Values& values);
  [[nodiscard]] bool isLink(isa::Registers registers) const;
  void needTargetIn(Value value);

  Program& program;
  Function& function;
  GraphBuilder graph;
  ValueDomain domain;
  std::optional<Solver<ValueDomain>> solver; ///< Only code with calls or computed jumps needs one.
};

} // namespace gcnregs::analysis
