#pragma once

#include "input/module.h"

#include <set>

namespace gcnregs::edit {

/// Says where each statement of a source's code has gone after waits and padding were inserted.
class CodePairing {
public:
  /// A statement of the original code. The members that start with "new" are offsets in the
  /// rewritten code.
  struct Pair {
    Offset start = 0;
    Offset size = 0;
    Offset newLead = 0; ///< The start of the instructions that were inserted before the statement.
    Offset newStart = 0;
    bool isChanged = false; ///< The statement's bytes have changed, and it is not padding.
    bool isResized = false; ///< The statement is a single instruction whose size has changed.
  };

  CodePairing(const input::Module& before, const input::Module& after, isa::Decoder& decoder);

  /// Returns the offset in the rewritten code of a byte of the original. Returns nothing if
  /// `offset` is neither in the code nor at its end.
  [[nodiscard]] std::optional<std::int64_t> newPlaceOf(std::int64_t offset) const;
  /// Whether a jump to `newTarget` in the rewritten code runs everything that was inserted at
  /// `target`, and then what a jump to `target` ran in the original.
  [[nodiscard]] bool isSameJump(std::int64_t target, std::int64_t newTarget) const;
  /// Whether the code from `first` to `last` has moved as one piece.
  [[nodiscard]] bool isRigid(std::int64_t first, std::int64_t last) const;

  /// Whether all statements could be paired. If not, the code differs in more than insertions and
  /// changed operands.
  bool isComplete = false;
  std::vector<Pair> pairs;
  std::set<Offset>
      insertions; ///< The offsets of the original statements before which something was inserted.

private:
  [[nodiscard]] const Pair* pairAt(std::int64_t offset) const;

  Bytes newCode;
};

} // namespace gcnregs::edit
