#pragma once

// The few operations on 32-bit words from which the meaning of every integer instruction is put
// together (see formula.h). An analysis that can follow these can follow all those instructions.

#include <bit>
#include <cmath>
#include <cstdint>

namespace gcnregs::isa {

enum class Primitive : std::uint8_t {
  Add,
  Subtract,
  Multiply,
  MultiplyHigh,
  MultiplyHighSigned,
  And,
  Or,
  Xor,
  ShiftLeft, ///< All shifts use only the low five bits of the amount.
  ShiftRight,
  ShiftRightSigned,
  Equal, ///< The three comparisons give 0 or 1.
  Less,
  LessSigned,
  Select, ///< The second operand if the first is not 0, and otherwise the third.
  CountOnes,
  CountLeadingZeros,
  // The hardware has no integer division, so code divides by way of these four.
  ToFloat,
  FromFloat,
  Reciprocal,
  MultiplyFloats,
};

constexpr unsigned kPrimitiveCount = static_cast<unsigned>(Primitive::MultiplyFloats) + 1;

/// Applies a primitive to known words. An operand that the primitive does not take is ignored.
[[gnu::always_inline]] inline std::uint32_t compute(Primitive primitive, std::uint32_t a,
                                                    std::uint32_t b, std::uint32_t c) {
  auto asSigned = [](std::uint32_t word) { return static_cast<std::int32_t>(word); };
  auto asFloat = [](std::uint32_t word) { return std::bit_cast<float>(word); };
  auto bitsOf = [](float number) { return std::bit_cast<std::uint32_t>(number); };
  switch (primitive) {
  case Primitive::Add: return a + b;
  case Primitive::Subtract: return a - b;
  case Primitive::Multiply: return a * b;
  case Primitive::MultiplyHigh: return std::uint64_t{a} * b >> 32;
  case Primitive::MultiplyHighSigned: return std::int64_t{asSigned(a)} * asSigned(b) >> 32;
  case Primitive::And: return a & b;
  case Primitive::Or: return a | b;
  case Primitive::Xor: return a ^ b;
  case Primitive::ShiftLeft: return a << (b & 31);
  case Primitive::ShiftRight: return a >> (b & 31);
  case Primitive::ShiftRightSigned: return asSigned(a) >> (b & 31);
  case Primitive::Equal: return a == b ? 1 : 0;
  case Primitive::Less: return a < b ? 1 : 0;
  case Primitive::LessSigned: return asSigned(a) < asSigned(b) ? 1 : 0;
  case Primitive::Select: return a != 0 ? b : c;
  case Primitive::CountOnes: return std::popcount(a);
  case Primitive::CountLeadingZeros: return std::countl_zero(a);
  case Primitive::ToFloat: return bitsOf(static_cast<float>(a));
  // The conversion saturates, and gives 0 for a NaN.
  case Primitive::FromFloat:
    return static_cast<std::uint32_t>(std::fmin(std::fmax(double{asFloat(a)}, 0.0), double{~0U}));
  case Primitive::Reciprocal: return bitsOf(1 / asFloat(a));
  case Primitive::MultiplyFloats: return bitsOf(asFloat(a) * asFloat(b));
  }
  return 0;
}

} // namespace gcnregs::isa
