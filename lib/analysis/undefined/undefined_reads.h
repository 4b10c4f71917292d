#pragma once

// Finds the registers that a kernel uses although neither the launch nor the code has written them.

#include "analysis/cfg/analysis.h"

namespace gcnregs::analysis {

/// The way in which an undefined value has an effect. `Any` stands for a read that is a fault
/// whatever the value is used for.
enum class Use : std::uint8_t { Any, Address, StoredData, Branch, Exec, Argument };

/// A register that nothing has written, and whose undefined contents have an effect.
struct UndefinedRead {
  isa::Registers registers;
  Offset firstRead = 0;
  Offset effect = 0;
  Use use = Use::Any;
  bool onEveryPath = true;
  /// A kernel that preloads its arguments has a second entry, 256 bytes in. This is true if the
  /// register is undefined only on paths from that entry.
  bool isFromLateEntry = false;
  /// True if the only undefined bits are those of a packed work-item id that is not enabled.
  bool isPackedId = false;
};

/// Returns one entry for each undefined register that has an effect, up to a small limit. With
/// `includeSomePaths`, registers that are undefined on only some paths count too. The kernel has to
/// have a launch state.
std::vector<UndefinedRead> findUndefinedReads(const Kernel& kernel, const Analysis& analysis,
                                              bool includeSomePaths);

} // namespace gcnregs::analysis
