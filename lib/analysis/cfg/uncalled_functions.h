#pragma once

#include "analysis/cfg/analysis.h"

#include <llvm/ADT/DenseSet.h>

namespace gcnregs::analysis {

/// Keeps track of the functions of a code object that no kernel is known to reach. A call through a
/// table, or from another code object, may still run them, so they are checked alone.
class UncalledFunctions {
public:
  /// `functions` are in the order of their entries, and have to outlive this.
  explicit UncalledFunctions(std::span<const Kernel> functions)
      : functions(functions), isReached(functions.size()) {}

  /// Notes the code that a kernel reaches.
  void addKernel(const Analysis& analysis);

  [[nodiscard]] std::vector<const Kernel*> remaining() const;

  /// The analysis of one that remains, without the callees that are checked elsewhere.
  [[nodiscard]] Analysis analyze(const Kernel& function, Analyzer& analyzer) const;

private:
  std::span<const Kernel> functions;
  std::vector<bool> isReached;
  llvm::DenseSet<const Function*> calleesOfKernels;
};

} // namespace gcnregs::analysis
