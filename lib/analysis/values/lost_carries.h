#pragma once

// Finds additions to the low word of a 64-bit address whose carry does not reach the high word.

#include "analysis/cfg/function.h"

namespace gcnregs::analysis {

struct LostCarry {
  const Instruction* add = nullptr;
  /// The access whose address has the sum as its low word. It is null if the sign of the loss is
  /// that `highAdd` takes something else for its carry.
  const Instruction* access = nullptr;
  isa::Registers high = {};    ///< The register that should have got the carry.
  bool isOfOnePointer = false; ///< Both words of the address come from one pointer.
  /// The addition to the high word that comes right after `add`, if there is one.
  const Instruction* highAdd = nullptr;
  const Instruction* overwrite = nullptr; ///< What replaces the carry before `highAdd` reads it.
  /// Whether the low word that reaches the access comes from another write on some paths.
  bool isOnSomePaths = false;
};

/// Get the list with `Function::cached`.
struct LostCarries : std::vector<LostCarry> {
  explicit LostCarries(const Function& function);
};

} // namespace gcnregs::analysis
