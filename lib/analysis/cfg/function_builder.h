#pragma once

#include "analysis/cfg/graph_builder.h"

namespace gcnregs::analysis {

/// Builds one function. Jumps and calls through registers are resolved while values are being
/// followed, so the code that they uncover joins the same run of the solver.
class FunctionBuilder {
public:
  /// The first of `entries` is the key's.
  FunctionBuilder(Program& program, Function& function, std::span<const Offset> entries,
                  std::span<const Offset> presumed);

  /// Gives the key of a callee that has to be built before this can go on, or none at the end.
  std::optional<FunctionKey> advance();

private:
  bool settleWithoutValues();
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
