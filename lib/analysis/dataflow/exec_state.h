#pragma once

#include "analysis/cfg/function.h"

namespace gcnregs::analysis {

/// Which lanes EXEC is known to have on.
enum class Lanes : std::uint8_t {
  Some, ///< Lanes that have run earlier in this function may be off.
  Own,  ///< Every lane is on that has run in this function. Its caller may have others off.
  All,  ///< Every lane of the wave is on.
};

/// An analysis: the state of EXEC before each instruction. A write to a VGPR replaces the old value
/// only in the lanes that are on, so all analyses of VGPRs ask this.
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
  std::vector<Lanes> lanes; ///< By instruction. It is empty if nothing can change EXEC.
};

} // namespace gcnregs::analysis
