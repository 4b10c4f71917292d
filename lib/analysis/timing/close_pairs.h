#pragma once

// Finds the pairs of instructions that have too few wait states between them for a hardware hazard.

#include "analysis/cfg/function.h"
#include "isa/hazards.h"

namespace gcnregs::analysis {

/// Two instructions that stand closer on some path than a row of the hazard table allows.
struct ClosePair {
  isa::Hazard hazard;
  Site first;
  Site second;
  isa::Registers registers;
  unsigned needed = 0;
  unsigned found = 0;
  /// The distance between the two instructions, like `found`, but including the time for which a
  /// matrix instruction stalls until the previous matrix instruction has finished.
  unsigned withStalls = 0;
  /// The path has a taken branch, a wait or a barrier, which may last much longer than the wait
  /// states that it counts for.
  bool mayTakeLonger = false;
  /// The instructions between `first` and `second` overwrite all of `registers`.
  bool isOverwritten = false;
  /// A scalar instruction between `first` and `second` reads a recent VALU result.
  bool readsValuResult = false;
  /// The function of `first` returns to its caller on the way to `second`.
  bool crossesReturn = false;
  const Instruction* nop = nullptr; ///< The last `s_nop` between `first` and `second`, or null.
};

/// Finds the pairs that are too close for one of the `wanted` hazards, and whose first instruction
/// is in this function. The search goes through known callees, and stops at the function's own
/// return or at an unknown target. With `countsStalls`, pairs that stalls keep far enough apart are
/// left out.
std::vector<ClosePair> findClosePairs(const Function& function, isa::Hazards wanted,
                                      bool countsStalls);

/// Finds the pairs whose first instruction is in a known callee of this function, direct or not,
/// and whose path returns to this function. The arguments are those of `findClosePairs`. Only the
/// rows that count wait states are followed, since the others can stay open for any distance.
std::vector<ClosePair> findPairsAcrossReturns(const Function& function, isa::Hazards wanted,
                                              bool countsStalls);

/// The rows for which a function pads somewhere: an `s_nop` or an `s_wait_alu` stands right where
/// the row would need one.
isa::Hazards paddedRowsOf(const Function& function);

} // namespace gcnregs::analysis
