// Finds the functions that no kernel reaches, by keeping a flag for each function and marking the
// flags as the kernels are analysed. A function counts as reached if the instruction at its entry
// belongs to a kernel or to a kernel's callee. That also covers a label that a kernel jumps or
// falls through to.

#include "analysis/cfg/uncalled_functions.h"

namespace gcnregs::analysis {

void UncalledFunctions::addKernel(const Analysis& analysis) {
  if (functions.empty())
    return;
  for (const Function* function : analysis.functions) {
    if (function != analysis.body.get() && !calleesOfKernels.insert(function).second)
      continue;
    for (const Instructions range : function->ranges)
      for (auto inside =
               std::ranges::lower_bound(functions, range.front().offset, {}, &Kernel::entry);
           inside != functions.end() && inside->entry <= range.back().offset; ++inside)
        isReached[inside - functions.begin()] = true;
  }
}

std::vector<Kernel*> UncalledFunctions::remaining() const {
  std::vector<Kernel*> found;
  for (size_t index = 0; index < functions.size(); ++index)
    if (!isReached[index])
      found.push_back(&functions[index]);
  return found;
}

void UncalledFunctions::dropCheckedCallees(Analysis& analysis) const {
  std::erase_if(analysis.functions, [&](const Function* callee) {
    return callee != analysis.body.get() &&
           (calleesOfKernels.contains(callee) ||
            std::ranges::binary_search(functions, callee->key.entry, {}, &Kernel::entry));
  });
}

} // namespace gcnregs::analysis
