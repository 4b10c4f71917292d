#pragma once

// Summarises which registers a function reads from its caller and which it writes, so that other
// analyses can step over a call.

#include "analysis/cfg/function.h"

namespace gcnregs::analysis {

/// What a function and its callees do with the registers of a caller. Get the result with
/// `Function::summarized`.
struct RegisterUse {
  explicit RegisterUse(const Function& function);

  /// The registers whose values come from the caller. The set has at least each register that the
  /// function reads at a place where no path has written it, and may have more.
  RegisterSet inputs;
  RegisterSet written;
  /// True if the function may write registers beyond `written`, through a run-time index or in code
  /// that cannot be seen.
  bool mayWriteAny = false;
};

} // namespace gcnregs::analysis
