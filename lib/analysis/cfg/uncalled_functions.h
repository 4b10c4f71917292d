#pragma once

// Finds the functions of a code object that no kernel reaches, so that they can be checked on their
// own.

#include "analysis/cfg/analysis.h"

#include <llvm/ADT/DenseSet.h>

namespace gcnregs::analysis {

/// Keeps track of the functions of a code object that no kernel is known to reach. A call through a
/// table, or from another code object, may still run such a function, so it is checked on its own.
class UncalledFunctions {
public:
  /// `functions` has to be sorted by entry offset, and has to outlive this object.
  explicit UncalledFunctions(std::span<Kernel> functions)
      : functions(functions), isReached(functions.size()) {}

  /// Notes the code that a kernel reaches.
  void addKernel(const Analysis& analysis);

  [[nodiscard]] std::vector<Kernel*> remaining() const;

  /// Given the analysis of a function from `remaining`, removes the callees that are checked
  /// anyway, either as part of a kernel or on their own.
  void dropCheckedCallees(Analysis& analysis) const;

private:
  std::span<Kernel> functions;
  std::vector<bool> isReached;
  llvm::DenseSet<const Function*> calleesOfKernels;
};

} // namespace gcnregs::analysis
