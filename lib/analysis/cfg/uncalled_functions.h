#pragma once

#include "analysis/cfg/analysis.h"

#include <llvm/ADT/DenseSet.h>

namespace gcnregs::analysis {

/// Keeps track of the functions of a code object that no kernel is known to reach. A call through a
/// table, or from another code object, may still run them, so they are checked alone.
class UncalledFunctions {
public:
  /// `functions` are in the order of their entries, and have to outlive this.
  explicit UncalledFunctions(std::span<Kernel> functions)
      : functions(functions), isReached(functions.size()) {}

  /// Notes the code that a kernel reaches.
  void addKernel(const Analysis& analysis);

  [[nodiscard]] std::vector<Kernel*> remaining() const;

  /// Takes the callees that are checked elsewhere out of the analysis of a remaining function.
  void dropCheckedCallees(Analysis& analysis) const;

private:
  std::span<Kernel> functions;
  std::vector<bool> isReached;
  llvm::DenseSet<const Function*> calleesOfKernels;
};

} // namespace gcnregs::analysis
