#pragma once

// Says which lanes of a wave compete for the banks of LDS.

#include "gcnregs/device/processor.h"

namespace gcnregs {

/// LDS serves an access in phases, each for some of the lanes. A word lies in the bank of its index
/// modulo `banks`, and a phase takes as many cycles as its busiest bank has different words.
struct BankRule {
  unsigned banks = 0;
  std::vector<std::uint64_t> phases; ///< For each phase, a bit mask of the lanes that it serves.
};

/// The rule for a plain read or write of `bytes` in each lane, or null if no source gives it.
const BankRule* bankRuleOf(const Hardware& hardware, unsigned waveSize, unsigned bytes,
                           bool writes);

} // namespace gcnregs
