#pragma once

#include "analysis/analysis.h"

namespace gcnregs::analysis {

/// A register that nothing set, and whose contents have an effect.
struct UnsetRead {
  isa::Registers registers;
  Step firstRead;
  Step effect;
  /// `Value` stands for a write of EXEC. None if the read is a fault whatever it leads to.
  std::optional<isa::Use> use;
  bool onEveryPath = true;
  bool isFromLateEntry = false; ///< The code before that entry would have set it.
};

/// One for each such register, up to a limit. The kernel has a descriptor.
std::vector<UnsetRead> findUnsetReads(const Kernel& kernel, const Analysis& analysis,
                                      bool includeSomePaths);

} // namespace gcnregs::analysis
