#pragma once

#include "gcnregs/model/finding.h"

namespace gcnregs::project {

/// The version of the baselines that are written. Version 1 had no `version` key and no measures.
/// Version 2 recorded whole findings by the words of their messages, and not their places.
constexpr int kBaselineVersion = 3;

/// A known fault, with the keys that docs/formats.md lists.
struct BaselineEntry {
  /// The file that was checked, relative to the baseline's folder. Before version 3 it is the file
  /// that the finding stood in, which may be an included file.
  std::string file;
  std::string kernel;
  std::string target;
  std::string rule;
  std::string cause = {};
  std::string registers = {};
  std::string figures = {}; ///< The finding's figures, joined by blanks.
  std::string measure = {}; ///< The name of the finding's measure, or empty if it has none.
  std::uint64_t amount = 0;
  bool isCertain = true;
  /// The version of this entry. A baseline keeps entries of older versions for the inputs that have
  /// not been checked since.
  int version = kBaselineVersion;

  /// Whether a measure is no worse than a recorded amount.
  static bool allows(const Measure& measure, std::uint64_t known) {
    return measure.name == Measure::kWaves ? measure.amount >= known : measure.amount <= known;
  }

  auto operator<=>(const BaselineEntry&) const = default;
};

} // namespace gcnregs::project
