#pragma once

// The wait that an instruction lacks, in words and as a fix. The rules on registers and on LDS
// share this.

#include "rules/rule.h"

namespace gcnregs::rules {

struct WaitCure {
  isa::Wait needed; ///< The wait that would do if it stood right before the instruction.
  /// An existing wait that would do if it were tightened to `neededThere`. It is null if there is
  /// no such wait.
  const isa::Instruction* shortWait = nullptr;
  isa::Wait neededThere = {};
  /// An inserted wait has to follow this offset, so that it comes after all operations that it is
  /// for.
  Offset after = 0;
  isa::Queues queues = 0; ///< A bit for each queue that those operations are in.
};

/// The instructions of a wait, joined by "and".
std::string textOf(const isa::Wait& wait, const Hardware& hardware);

/// The fix that tightens the short wait, or else inserts a wait before the instruction at `site`.
CodeFix changeOf(const WaitCure& cure, analysis::Site site);

/// The note for a wait that falls short on `counter`, and has to be as strict as `needed`.
Remark noteOnShortWait(const isa::Instruction& wait, isa::Counter counter, const isa::Wait& needed,
                       const Hardware& hardware);

} // namespace gcnregs::rules
