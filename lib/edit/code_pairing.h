#pragma once

#include "input/module.h"

#include <set>

namespace gcnregs::edit {

/// Says where each statement of a source's code has gone after waits and padding were inserted.
class CodePairing {
public:
  /// A statement of the original. Offsets that are "new" are those of the rewritten code.
  struct Pair {
    Offset start = 0;
    Offset size = 0;
    Offset newLead = 0; ///< Where the instructions start that were inserted before it.
    Offset newStart = 0;
    bool isChanged = false; ///< Its bytes differ, and it is no padding.
    bool isResized = false; ///< It is one instruction, which now has another size.
  };

  CodePairing(const input::Module& before, const input::Module& after, isa::Decoder& decoder);

  /// The new place of a byte. None if the place is neither in the code nor at its end.
  [[nodiscard]] std::optional<std::int64_t> newPlaceOf(std::int64_t offset) const;
  /// Whether a jump to `newTarget` runs what a jump to `target` ran, after all that was inserted
  /// there.
  [[nodiscard]] bool isSameJump(std::int64_t target, std::int64_t newTarget) const;
  /// Whether the code from `first` to `last` has moved as one piece.
  [[nodiscard]] bool isRigid(std::int64_t first, std::int64_t last) const;

  bool isComplete =
      false; ///< If not, the code differs in more than insertions and changed operands.
  std::vector<Pair> pairs;
  std::set<Offset>
      insertions; ///< The statements of the original that have something new before them.

private:
  [[nodiscard]] const Pair* pairAt(std::int64_t offset) const;

  Bytes newCode;
};

} // namespace gcnregs::edit
