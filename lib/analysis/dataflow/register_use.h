#pragma once

#include "analysis/cfg/function.h"

namespace gcnregs::analysis {

/// An analysis: what a function and its callees do with the registers of a caller.
struct RegisterUse {
  explicit RegisterUse(const Function& function);

  /// At least those that it reads at a place where no path has written them.
  RegisterSet inputs;
  RegisterSet written;
  bool mayWriteAny = false; ///< Through an index, or in code that cannot be seen.
};

} // namespace gcnregs::analysis
