#pragma once

#include "gcnregs/model/finding.h"

#include <span>

namespace gcnregs::output {

/// The hashes by which a viewer recognises a finding after lines have moved.
struct Fingerprint {
  /// GitHub's hash of the text that starts at the finding's line. For a finding without a line, it
  /// equals `ofFinding`.
  std::string ofLine;
  /// A hash of the rule, the kernel and the target, followed by a number that tells apart the
  /// findings of a file that have the same hash.
  std::string ofFinding;
};

/// Returns a fingerprint for each finding. This reads the files that the findings name.
std::vector<Fingerprint> fingerprintsOf(std::span<const Finding> findings);

} // namespace gcnregs::output
