#pragma once

// Before gfx11, the lanes that a load does not write may be used without a wait (Mesa's
// aco_insert_waitcnt.cpp and README-ISA.md). AMD's OpenCL compiler relies on that where an `if`
// loads a register and its `else` writes the same register.

#include "analysis/cfg/function.h"

namespace gcnregs::analysis {

/// What one path knows of how EXEC relates to the lanes that were on when a load was issued. The
/// default is to know nothing.
class LoadLanes {
public:
  /// The state at a load of this function. It knows nothing unless that can make a difference, so
  /// that the paths of most functions do not differ in it.
  static LoadLanes atLoadIn(const Function& function);

  void transfer(const Instruction& instruction) {
    if (*this != LoadLanes() && instruction.is(isa::Property::WritesScalar))
      execute(instruction);
  }

  /// Whether an instruction writes its VGPRs only in lanes that the load does not write.
  [[nodiscard]] bool areMissedBy(const Instruction& instruction) const;

  bool operator==(const LoadLanes&) const = default;

private:
  enum class Exec : std::uint8_t { Unknown, HasAll, HasNone };

  void execute(const Instruction& instruction);

  Exec exec = Exec::Unknown; ///< How many of the load's lanes are on.
  isa::Registers savedMask;  ///< A saved EXEC that has all of the load's lanes, if there is one.
};

} // namespace gcnregs::analysis
