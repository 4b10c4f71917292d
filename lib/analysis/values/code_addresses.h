#pragma once

// Lists the instructions of a function that use an address computed from the PC.

#include "analysis/cfg/function.h"

#include <set>

namespace gcnregs::analysis {

/// An instruction that does something with an address which was computed from the PC.
struct AddressUse {
  enum class Kind : std::uint8_t {
    Jump,   ///< The instruction jumps to the address, or calls it.
    Load,   ///< The instruction is a scalar load from exactly that address.
    Escape, ///< The analysis loses track of the address here, so later code may add anything to it.
    /// Like `Escape`, but for the function's return address, which differs from caller to caller.
    EscapeOfLink,
  };

  const Instruction* instruction = nullptr;
  Kind kind = Kind::Escape;
  /// Every value that the address may have, as an offset from the start of the code.
  std::set<std::int32_t> addresses;
};

/// Finds the uses of code addresses in one function. `isCalled` says that this code object calls
/// the function, and only then is its return address followed as an address in this code.
std::vector<AddressUse> findAddressUses(const Function& function, bool isCalled);

} // namespace gcnregs::analysis
