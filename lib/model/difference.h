#pragma once

#include "model/figures.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gcnregs {

/// How a kernel has changed between two builds. A comparison lists its kernels in the order of
/// these values.
enum class Trend : std::uint8_t { Worse, Better, Changed, New, Gone, Same };

struct FigureChange {
  std::string_view figure; ///< The name of the figure's column in a report's CSV.
  Figure before;
  Figure after;
};

/// The comparison of one kernel on one target between two builds.
struct Difference {
  std::string name;
  std::string target;
  std::string file;
  Trend trend = Trend::Same;
  /// The figures that differ. For a new kernel only `after` has values, and for a removed kernel
  /// only `before`.
  std::vector<FigureChange> changes = {};
  std::string formerName = {}; ///< The kernel's old name, if its template arguments have changed.
  /// The kernel's old target, if the target's features have changed.
  std::string formerTarget = {};
  std::vector<Finding> newFindings = {}; ///< The findings that only the new build has.
  /// The device's LDS limit for a workgroup. It is set only if the kernel's LDS has grown and
  /// exceeds that limit.
  std::optional<unsigned> exceededLdsLimit = {};
  /// Whether the old build lacks the kernel. Its trend is then `New`, or `Worse` if it has faults.
  bool isNew = false;
};

} // namespace gcnregs
