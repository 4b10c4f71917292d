#pragma once

// Tells, for each instruction of a function, whether EXEC may have lanes switched off.

#include "analysis/cfg/function.h"

namespace gcnregs::analysis {

/// Which lanes EXEC is known to have on.
enum class Lanes : std::uint8_t {
  Some, ///< Lanes that have run earlier in this function may be off.
  /// Every lane that has run in this function is on. The function's caller may have other lanes
  /// off.
  Own,
  All, ///< Every lane of the wave is on.
};

/// The state of EXEC before each instruction. A write to a VGPR replaces the old value only in the
/// lanes that are on, so every analysis of VGPRs needs this. Get the result with
/// `Function::summarized`.
class ExecStates {
public:
  explicit ExecStates(const Function& function);

  [[nodiscard]] Lanes before(unsigned index) const {
    return lanes.empty() ? Lanes::Own : lanes[index];
  }

  /// Whether a lane that holds values may be off before the instruction with this index.
  [[nodiscard]] bool mayHaveLanesOff(unsigned index, bool callerHasLanesOff) const {
    return before(index) == Lanes::Some || (before(index) == Lanes::Own && callerHasLanesOff);
  }

  Lanes atReturn = Lanes::Own;

private:
  /// The state before each instruction. The vector is empty if nothing in the function can change
  /// EXEC.
  std::vector<Lanes> lanes;
};

} // namespace gcnregs::analysis
