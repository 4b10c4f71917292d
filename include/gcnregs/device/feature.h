#pragma once

#include "gcnregs/device/processor.h"

#include <string>
#include <vector>

namespace gcnregs {

/// Something that a kernel may require of a device.
struct Feature {
  std::string_view name;
  bool (*isIn)(const Hardware&);
  std::string_view aliases = {}; ///< Other names of the feature, separated by commas.
};

std::span<const Feature> features();

/// Looks up a feature by its name. Letter case does not matter, and underscores may stand for
/// hyphens. For an unknown name, it throws an `Error` that lists all features.
const Feature& resolveFeature(std::string_view name);

/// Returns one sentence for each oddity of the hardware. The sentence says what is odd, and what
/// that means for a kernel.
std::vector<std::string> quirksOf(const Hardware& hardware);

} // namespace gcnregs
