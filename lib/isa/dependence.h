#pragma once

// Tells which bits of a result depend on which bits of an input. The hardware reads v3 in
// `v_and_b32 v4, 0, v3`, so liveness counts v3 as used, although the result does not depend on it.
// Only the analyses that track values need this finer view.

#include "isa/instruction.h"

namespace gcnregs::isa {

/// One register of an operand.
struct Piece {
  Operand operand;
  unsigned index = 0;
};

struct Dependence {
  std::uint32_t bits = 0; ///< The bits of the result that depend on the input.
  /// True if the instruction selects or packs bits from several inputs, so that the result can be
  /// useful even without this input.
  bool isAlternative = false;
  /// True if each input bit is either dropped or moved to a result bit of its own.
  bool keepsBitsApart = false;
};

/// How `result` depends on `bits` of `input`. Nothing depends on an address or on stored data.
Dependence dependenceOf(const Instruction& instruction, const Piece& input, std::uint32_t bits,
                        const Piece& result);

} // namespace gcnregs::isa
