#pragma once

#include "model/figures.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gcnregs {

/// In the order in which they are shown.
enum class Trend : std::uint8_t { Worse, Better, Changed, New, Gone, Same };

struct FigureChange {
  std::string_view figure; ///< Its column in a report's CSV.
  Figure before;
  Figure after;
};

/// One kernel on one target, in two builds.
struct Difference {
  std::string name;
  std::string target;
  std::string file;
  Trend trend = Trend::Same;
  std::vector<FigureChange> changes = {}; ///< A new or gone kernel has its figures on one side.
  std::string formerName = {};            ///< Set if the kernel's template arguments have changed.
  std::string formerTarget = {};          ///< Set if the kernel's target features have changed.
  std::vector<Finding> newFindings = {};  ///< The findings that only the new build has.
  bool isNew = false; ///< The old build lacks the kernel. Its trend is `New`, unless it is `Worse`.
  std::optional<unsigned> exceededLdsLimit =
      {}; ///< The device's LDS, if the kernel has outgrown that.
};

} // namespace gcnregs
