#pragma once

#include "gcnregs/device/processor.h"

#include <string>
#include <vector>

namespace gcnregs {

/// Something that a kernel may require of a device.
struct Feature {
  std::string_view name;
  bool (*isIn)(const Hardware&);
  std::string_view aliases = {}; ///< Separated by commas.
};

std::span<const Feature> features();

/// In any letter case, with hyphens or underscores. Throws an `Error` that lists them all.
const Feature& resolveFeature(std::string_view name);

/// What is odd about a processor, and what follows for a kernel. A sentence each.
std::vector<std::string> quirksOf(const Hardware& hardware);

} // namespace gcnregs
