#pragma once

#include "analysis/cfg/analysis.h"

namespace gcnregs::analysis {

/// Where a value has an effect. `Any` is a read that is a fault whatever it leads to.
enum class Use : std::uint8_t { Any, Address, StoredData, Branch, Exec, Argument };

/// A register that nothing set, and whose contents have an effect.
struct UndefinedRead {
  isa::Registers registers;
  Offset firstRead = 0;
  Offset effect = 0;
  Use use = Use::Any;
  bool onEveryPath = true;
  bool isFromLateEntry = false; ///< The code before that entry would have set it.
  bool isPackedId = false;      ///< Only the bits of a work-item id that is not enabled are unset.
};

/// One for each such register, up to a limit. The kernel has a launch state.
std::vector<UndefinedRead> findUndefinedReads(const Kernel& kernel, const Analysis& analysis,
                                              bool includeSomePaths);

} // namespace gcnregs::analysis
