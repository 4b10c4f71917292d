#pragma once

// Which bits of a result depend on which bits of an input. The hardware reads all operands of
// `v_and_b32 v4, 0, v3`, and liveness says so. Only the analyses that follow values ask this.

#include "isa/instruction.h"

namespace gcnregs::isa {

/// One register of an operand.
struct Piece {
  Operand operand;
  unsigned index = 0;
};

struct Dependence {
  std::uint32_t bits = 0; ///< Of the result.
  /// The input is one of several that the instruction picks or packs bits from, so that the result
  /// can be of use without it.
  bool isAlternative = false;
  bool keepsBitsApart = false; ///< Each of the input's bits goes to a place of its own, or nowhere.
};

/// How `result` depends on `bits` of `input`. Nothing depends on an address or on stored data.
Dependence dependenceOf(const Instruction& instruction, const Piece& input, std::uint32_t bits,
                        const Piece& result);

} // namespace gcnregs::isa
