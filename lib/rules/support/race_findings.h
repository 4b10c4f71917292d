#pragma once

// What `lds-race` and `lds-wait` share: the choice of the races to show, and the words for one.

#include "analysis/lds/lds_check.h"
#include "rules/rule.h"

namespace gcnregs::rules {

/// The races that a wait would cure, or else those that need a barrier, in the order of the text.
/// An instruction comes up once for each cure that it needs.
std::vector<analysis::Race> racesToReport(const Subject& subject, bool areCuredByWait);

/// Unrolled code repeats a race, so all those between two opcodes are one finding.
inline auto opcodesOf(const analysis::Race& race) {
  return std::pair(&race.first.instruction->opcode(), &race.second.instruction->opcode());
}

/// A diagnostic at the second access, with a note at the first. `advice` ends the message.
Diagnostic describeRace(const Subject& subject, const analysis::Race& race,
                        std::string_view advice);

/// Adds a note that names the workgroup that was run, unless its size is certain.
void noteAssumedSize(const Subject& subject, Diagnostic& diagnostic);

} // namespace gcnregs::rules
