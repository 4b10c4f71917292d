#pragma once

#include "analysis/cfg/function.h"

#include <set>

namespace gcnregs::analysis {

/// An instruction that does something with an address which was computed from the PC.
struct AddressUse {
  enum class Kind : std::uint8_t {
    Jump,   ///< It jumps to the address, or calls it.
    Load,   ///< It is a scalar load of exactly that address.
    Escape, ///< The address is no longer followed, and anything may be added to it.
    /// The same for the function's return address, which is another place for each caller.
    EscapeOfLink,
  };

  const Instruction* instruction = nullptr;
  Kind kind = Kind::Escape;
  std::set<std::int32_t> addresses; ///< All that it may be. They count from the start of the code.
};

/// The uses in one function. Only a function that `isCalled` here has a return address in this
/// code.
std::vector<AddressUse> findAddressUses(const Function& function, bool isCalled);

} // namespace gcnregs::analysis
