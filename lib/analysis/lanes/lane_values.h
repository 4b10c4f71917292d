#pragma once

// The value of a vector register in all lanes of a wave, and arithmetic on such values.

#include "analysis/lanes/symbols.h"

#include <llvm/Support/Allocator.h>

#include <optional>

namespace gcnregs::analysis {

using LaneMask = std::uint64_t; ///< A bit for each lane.
constexpr LaneMask kAllLanes = ~LaneMask{0};
constexpr unsigned kLaneCount = 64;

constexpr std::uint32_t wordOf(LaneMask mask, unsigned half) { return mask >> (32 * half); }

/// A known number for each lane. A wave of 32 uses the first half.
using LaneWords = std::array<std::uint32_t, kLaneCount>;

/// Known offsets that differ between lanes, with their lowest and highest as signed numbers.
struct LanePattern {
  LaneWords words;
  std::int32_t lowest;
  std::int32_t highest;
};

/// The lowest and the highest word of a pattern among some lanes, as signed numbers.
std::pair<std::int32_t, std::int32_t> extremesOf(const LanePattern& pattern, LaneMask lanes);

/// Each lane of `known` holds `shared` plus its word of the pattern. Nothing is known of the
/// others.
struct LaneValue {
  Term shared = {};
  const LanePattern* pattern = nullptr; ///< Null if all lanes hold the same.
  LaneMask known = 0;

  static LaneValue of(Term shared) { return {shared, nullptr, kAllLanes}; }
  static LaneValue of(const Uniform& shared) {
    return shared.hasDoubt() ? LaneValue() : of(shared.term());
  }

  /// Whether all lanes hold one known number.
  [[nodiscard]] bool isConstant() const {
    return shared.isSure() && pattern == nullptr && known == kAllLanes;
  }
  /// What a lane adds to the symbol of `shared`.
  [[nodiscard]] std::uint32_t offsetIn(unsigned lane) const {
    return shared.offset + (pattern != nullptr ? pattern->words[lane] : 0);
  }
};

/// Owns patterns. They are never changed, so values and copies of a wave share them.
using PatternPool = llvm::BumpPtrAllocatorImpl<llvm::MallocAllocator, size_t{32} << 10>;

class LaneArithmetic {
public:
  LaneArithmetic(Symbols& symbols, PatternPool& pool) : symbols(symbols), pool(pool) {}

  /// A value that is known in all lanes.
  LaneValue fromWords(const LaneWords& words);
  /// 1 in the lanes of the mask, and 0 in the others.
  LaneValue fromMask(LaneMask mask);
  /// The lanes in which a value without a symbol is not 0.
  static LaneMask toMask(const LaneValue& value);

  /// An operand that the primitive does not take has to be a known 0.
  [[gnu::always_inline]] LaneValue apply(isa::Primitive primitive, const LaneValue& a,
                                         const LaneValue& b, const LaneValue& c) {
    const LaneMask known = a.known & b.known & c.known;
    const bool isFlat = a.pattern == nullptr && b.pattern == nullptr && c.pattern == nullptr;
    if (primitive == isa::Primitive::Select && (!isFlat || known != kAllLanes))
      return a.known == 0 ? LaneValue() : select(a, b, c);
    if (known == 0)
      return {};
    if (isFlat)
      return {symbols.apply(primitive, a.shared, b.shared, c.shared), nullptr, known};
    return applyToPatterns(primitive, a, b);
  }
  /// `chosen` in the lanes of `mask`, and `other` in the rest. If the two have different symbols,
  /// the lanes of one become unknown.
  LaneValue blend(LaneMask mask, const LaneValue& chosen, const LaneValue& other);

private:
  LaneValue applyToPatterns(isa::Primitive primitive, const LaneValue& first,
                            const LaneValue& second);
  LaneValue combine(isa::Primitive primitive, const LaneValue& a, const LaneValue& b);
  LaneValue sum(isa::Primitive primitive, const LaneValue& a, const LaneValue& b);
  LaneValue select(const LaneValue& truth, const LaneValue& a, const LaneValue& b);
  LaneValue applyToAligned(isa::Primitive primitive, LaneValue a, LaneValue b);
  LaneValue compareAsWhole(isa::Primitive primitive, const LaneValue& a, const LaneValue& b);

  Symbols& symbols;
  PatternPool& pool;
};

} // namespace gcnregs::analysis
