#pragma once

// The meaning of the integer instructions, as expressions over the primitives of primitive.h. A
// vector instruction's formula is that of one lane.

#include "isa/primitive.h"

#include <array>
#include <span>
#include <string>

namespace gcnregs::isa {

/// A word that an instruction takes in.
enum class Input : std::uint8_t {
  Source0,
  Source1,
  Source2,
  Source0High, ///< The high word of a 64-bit source.
  Source1High,
  Source2High,
  /// 0 or 1. For a scalar instruction this is SCC. For a vector instruction it is the lane's bit of
  /// the mask that the instruction takes as a carry or as a condition.
  Flag,
  OldResult, ///< What the result's register held before.
  OldResultHigh,
  Exec,
  ExecHigh,
  Lane,   ///< The number of the lane in its wave.
  Result, ///< The words that the formula has just computed. Only `Formula::flag` reads these two.
  ResultHigh,
};

struct Expression {
  enum class Kind : std::uint8_t { Constant, Input, Primitive };

  Kind kind = Kind::Constant;
  Input input = {};
  Primitive primitive = {};
  std::uint32_t constant = 0;
  std::array<const Expression*, 3> operands = {}; ///< Those that a primitive lacks are null.
  bool readsHighWords = false; ///< Whether it depends on the high word of a 64-bit source.
};

/// What an instruction computes. An expression is null if the instruction has no such output, or if
/// the output is not modelled. For `s_*_saveexec`, the result is the new EXEC.
struct Formula {
  const Expression* result = nullptr;
  const Expression* resultHigh = nullptr;
  /// 0 or 1. For a scalar instruction this is the new SCC. For a vector instruction it is the
  /// lane's bit of the mask that a compare or a carry writes.
  const Expression* flag = nullptr;
};

struct NamedFormula {
  std::string patterns; ///< As in `NamedFact`.
  Formula formula;
};

std::span<const NamedFormula> namedFormulas();

/// The formula of `v_bitop3_b32` with this truth table.
const Formula& formulaOfTruthTable(std::uint8_t table);

/// The formula of the opcode with this stem (see opcode_names.h), or null if it has none.
const Formula* formulaOf(std::string_view stem);

} // namespace gcnregs::isa
