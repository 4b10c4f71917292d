#pragma once

#include "gcnregs/model/finding.h"

#include <span>

namespace gcnregs::output {

/// What lets a viewer know a finding again after lines have moved.
struct Fingerprint {
  /// GitHub's hash of the text from the finding's line on. Without a line, it is `ofFinding`.
  std::string ofLine;
  /// From the rule, the kernel and the target, and a count among those alike in the file.
  std::string ofFinding;
};

/// One for each finding. It reads the files that they name.
std::vector<Fingerprint> fingerprintsOf(std::span<const Finding> findings);

} // namespace gcnregs::output
