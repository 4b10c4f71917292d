#pragma once

#include "isa/instruction.h"

#include <optional>

namespace gcnregs::isa {

/// What a scalar instruction computes. A part that is empty is not known.
struct ScalarOutcome {
  std::optional<std::uint32_t> result;
  std::optional<bool> scc;
};

/// Runs a 32-bit scalar instruction on the values of its first two sources, as far as those are
/// known.
ScalarOutcome evaluateScalar(const Instruction& instruction, std::optional<std::uint32_t> first,
                             std::optional<std::uint32_t> second);

/// The constant of a scalar compare, as the compare sees it. The unsigned `s_cmpk_*` instructions
/// extend their 16 bits with zeros, where the others extend the sign.
std::uint32_t comparedConstantOf(const Opcode& compare, std::uint32_t constant);

} // namespace gcnregs::isa
