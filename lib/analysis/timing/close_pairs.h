#pragma once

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
  /// The same if one counts that a matrix instruction waits until the previous one has finished.
  unsigned withStalls = 0;
  /// The path has a taken branch, a wait or a barrier, which may last much longer than it counts.
  bool mayTakeLonger = false;
  bool isOverwritten = false;       ///< The instructions between them write the registers anew.
  bool readsValuResult = false;     ///< A scalar instruction between them reads a VALU result.
  const Instruction* nop = nullptr; ///< The last `s_nop` between them.
};

/// Walks forward from each instruction of a function that can start one of the hazards. It goes
/// through known callees, and stops at the function's own return or at an unknown target. With
/// `countsStalls`, it leaves out the pairs that stalls keep far enough apart.
std::vector<ClosePair> findClosePairs(const Function& function, isa::Hazards wanted,
                                      bool countsStalls);

} // namespace gcnregs::analysis
