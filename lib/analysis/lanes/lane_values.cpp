// Arithmetic on the lanes of a wave. Known lanes are computed all at once, in loops of fixed length
// that the compiler turns into the host's vector instructions. A value with a symbol goes through
// sums and multiples, and through the masks and shifts that its alignment allows. Any other
// operation on such a value gives unknown lanes.

#include "analysis/lanes/lane_values.h"

#include <algorithm>

namespace gcnregs::analysis {
namespace {

using isa::Primitive;

const LaneWords& patternOf(const LaneValue& value) {
  static constexpr LaneWords kZeros{};
  return value.pattern != nullptr ? value.pattern->words : kZeros;
}

template <Primitive Operation>
void computeLanes(LaneWords& result, const LaneValue& a, const LaneValue& b) {
  const LaneWords& left = patternOf(a);
  const std::uint32_t leftOffset = a.shared.offset;
  const std::uint32_t rightOffset = b.shared.offset;
  LaneWords words;
  if (b.pattern == nullptr) // Every host can shift a vector by one amount, but not all by several.
    for (unsigned lane = 0; lane < kLaneCount; ++lane)
      words[lane] = compute(Operation, left[lane] + leftOffset, rightOffset, 0);
  else
    for (unsigned lane = 0; lane < kLaneCount; ++lane)
      words[lane] =
          compute(Operation, left[lane] + leftOffset, b.pattern->words[lane] + rightOffset, 0);
  result = words;
}

template <size_t... Index>
constexpr auto tableOfLoops(std::index_sequence<Index...>) {
  return std::array{&computeLanes<static_cast<Primitive>(Index)>...};
}

constexpr auto kLaneLoops = tableOfLoops(std::make_index_sequence<isa::kPrimitiveCount>());

/// Each lane's bit in its half of a mask. A loop that looks the bit up here becomes vector
/// instructions, and one that shifts by the lane's number does not.
constexpr LaneWords kLaneBits = [] {
  LaneWords bits{};
  for (unsigned lane = 0; lane < kLaneCount; ++lane)
    bits.at(lane) = 1U << (lane % 32);
  return bits;
}();

/// `chosen` in the lanes of the mask, and `other` in the rest. Symbols are left out.
LaneWords blendWords(LaneMask mask, const LaneValue& chosen, const LaneValue& other) {
  const LaneWords& ifSet = patternOf(chosen);
  const LaneWords& ifClear = patternOf(other);
  LaneWords words;
  for (const unsigned half : {0, 1})
    for (unsigned lane = 32 * half; lane < 32 * (half + 1); ++lane) {
      const std::uint32_t isSet = (wordOf(mask, half) & kLaneBits[lane]) != 0 ? ~0U : 0;
      words[lane] = ((ifSet[lane] + chosen.shared.offset) & isSet) |
                    ((ifClear[lane] + other.shared.offset) & ~isSet);
    }
  return words;
}

std::pair<std::int32_t, std::int32_t> extremesOf(const LaneWords& words) {
  std::int32_t lowest = INT32_MAX;
  std::int32_t highest = INT32_MIN;
  for (const std::uint32_t word : words) {
    lowest = std::min(lowest, static_cast<std::int32_t>(word));
    highest = std::max(highest, static_cast<std::int32_t>(word));
  }
  return {lowest, highest};
}

LaneValue withoutSymbol(const LaneValue& value) {
  return {Term::of(value.shared.offset), value.pattern, value.known};
}

/// Whether the value has no symbol, and all of its lanes are from 0 up to, but not including, 2 to
/// the power of `bits`.
bool fitsIn(const LaneValue& value, unsigned bits) {
  const std::int64_t offset = value.shared.offset;
  const bool isFlat = value.pattern == nullptr;
  return value.shared.isSure() && offset + (isFlat ? 0 : value.pattern->lowest) >= 0 &&
         (offset + (isFlat ? 0 : value.pattern->highest)) >> bits == 0;
}

} // namespace

std::pair<std::int32_t, std::int32_t> extremesOf(const LanePattern& pattern, LaneMask lanes) {
  assert(lanes != 0);
  // In a wave of 32, the unused lanes repeat the others.
  const std::span words(pattern.words);
  if (lanes == kAllLanes ||
      (lanes == ~0U && std::ranges::equal(words.first<32>(), words.last<32>())))
    return {pattern.lowest, pattern.highest};
  const LaneValue filler = LaneValue::of(Term::of(pattern.words[std::countr_zero(lanes)]));
  return extremesOf(blendWords(lanes, {{}, &pattern}, filler));
}

LaneValue LaneArithmetic::fromWords(const LaneWords& words) {
  const auto [lowest, highest] = extremesOf(words);
  if (lowest == highest)
    return LaneValue::of(Term::of(words[0]));
  return {{}, new (pool.Allocate<LanePattern>()) LanePattern{words, lowest, highest}, kAllLanes};
}

LaneValue LaneArithmetic::fromMask(LaneMask mask) {
  return fromWords(blendWords(mask, LaneValue::of(Term::of(1)), {}));
}

LaneMask LaneArithmetic::toMask(const LaneValue& value) {
  if (value.pattern == nullptr)
    return value.shared.offset != 0 ? kAllLanes : 0;
  LaneMask mask = 0;
  for (const unsigned half : {0, 1}) {
    std::uint32_t bits = 0;
    for (unsigned lane = 32 * half; lane < 32 * (half + 1); ++lane)
      bits |= kLaneBits[lane] & (value.pattern->words[lane] + value.shared.offset != 0 ? ~0U : 0);
    mask |= LaneMask{bits} << (32 * half);
  }
  return mask;
}

/// Applies a primitive to the known parts of two values, and leaves their symbols out.
LaneValue LaneArithmetic::combine(Primitive primitive, const LaneValue& a, const LaneValue& b) {
  LaneWords words;
  kLaneLoops[static_cast<size_t>(primitive)](words, a, b);
  LaneValue result = fromWords(words);
  result.known = a.known & b.known;
  return result;
}

LaneValue LaneArithmetic::blend(LaneMask mask, const LaneValue& chosen, const LaneValue& other) {
  const LaneMask fromChosen = chosen.known & mask;
  const LaneMask fromOther = other.known & ~mask;
  if (fromChosen == 0 || fromOther == 0 || chosen.shared.symbol != other.shared.symbol) {
    const bool keepsOther = fromChosen == 0 || (fromOther != 0 && other.shared.isSure());
    return keepsOther ? LaneValue{other.shared, other.pattern, fromOther}
                      : LaneValue{chosen.shared, chosen.pattern, fromChosen};
  }
  LaneValue result = fromWords(blendWords(mask, chosen, other));
  result.shared.symbol = chosen.shared.symbol;
  result.known = fromChosen | fromOther;
  return result;
}

LaneValue LaneArithmetic::select(const LaneValue& truth, const LaneValue& a, const LaneValue& b) {
  LaneValue condition = truth;
  // A choice between two known patterns may well be one between two addresses, so it is made now.
  const bool isWorthSettling = (a.known & b.known) != 0 && a.shared.isSure() && b.shared.isSure();
  condition.shared = isWorthSettling ? symbols.settle(truth.shared) : symbols.resolve(truth.shared);
  if (!condition.shared.isSure()) {
    const bool isFlat = truth.pattern == nullptr && a.pattern == nullptr && b.pattern == nullptr;
    return isFlat ? LaneValue{symbols.apply(Primitive::Select, truth.shared, a.shared, b.shared),
                              nullptr, truth.known & a.known & b.known}
                  : LaneValue();
  }
  LaneValue result = blend(toMask(condition), a, b);
  result.known &= truth.known;
  return result;
}

/// Handles a mask or a shift of a value whose symbol has low bits that are 0, such as the product
/// of a workgroup's id and its size.
LaneValue LaneArithmetic::applyToAligned(Primitive primitive, LaneValue a, LaneValue b) {
  const bool isShift =
      primitive == Primitive::ShiftRight || primitive == Primitive::ShiftRightSigned;
  if (!isShift && a.shared.isSure())
    std::swap(a, b);
  const unsigned zeros = symbols.alignmentOf(a.shared);
  if (!b.shared.isSure())
    return {};
  if (isShift) {
    if (b.pattern != nullptr || (b.shared.offset & 31) > zeros)
      return {};
    LaneValue result = combine(Primitive::ShiftRightSigned, a, b);
    result.shared = symbols.apply(Primitive::Add, result.shared,
                                  symbols.apply(primitive, {a.shared.symbol}, b.shared));
    return result;
  }
  const bool keepsHighBits =
      primitive == Primitive::And && b.pattern == nullptr && ~b.shared.offset >> zeros == 0;
  if (!keepsHighBits && !fitsIn(b, zeros))
    return {};
  LaneValue result = combine(primitive, a, b);
  if (primitive != Primitive::And || keepsHighBits)
    result.shared.symbol = a.shared.symbol;
  return result;
}

/// Handles a bounds check, which compares an index in the whole grid with a size. Some workgroup
/// lies inside the bounds with all of its lanes, so the lane that is farthest out stands for all.
/// The same is not true of an index within the workgroup: the host may keep a size below the number
/// of work-items, and the code may rely on that.
LaneValue LaneArithmetic::compareAsWhole(Primitive primitive, const LaneValue& a,
                                         const LaneValue& b) {
  const bool isFirst = a.pattern != nullptr;
  if ((isFirst && b.pattern != nullptr) ||
      !symbols.has(symbols.apply(Primitive::Subtract, a.shared, b.shared),
                   Symbols::kFromWorkgroupId))
    return {};
  auto farthestOf = [&](const LaneValue& value) {
    return symbols.apply(Primitive::Add, value.shared,
                         Term::of(value.pattern != nullptr ? value.pattern->highest : 0));
  };
  return {symbols.apply(primitive, farthestOf(a), farthestOf(b)), nullptr, a.known & b.known};
}

/// Adds or subtracts the patterns and the shared parts apart. At least one value has a pattern.
LaneValue LaneArithmetic::sum(Primitive primitive, const LaneValue& a, const LaneValue& b) {
  const LaneMask known = a.known & b.known;
  LaneValue result{{}, a.pattern != nullptr ? a.pattern : b.pattern, known};
  if (b.pattern != nullptr && (a.pattern != nullptr || primitive == Primitive::Subtract))
    result = combine(primitive, {{}, a.pattern, known}, {{}, b.pattern, known});
  result.shared =
      symbols.apply(Primitive::Add, result.shared, symbols.apply(primitive, a.shared, b.shared));
  return result;
}

/// Applies a primitive to two values that have some known lanes in common, and of which at least
/// one has a pattern.
LaneValue LaneArithmetic::applyToPatterns(Primitive primitive, const LaneValue& first,
                                          const LaneValue& second) {
  using enum Primitive;
  if (primitive == Add || primitive == Subtract)
    return sum(primitive, first, second);
  const LaneMask known = first.known & second.known;
  LaneValue a{symbols.resolve(first.shared), first.pattern, first.known};
  LaneValue b{symbols.resolve(second.shared), second.pattern, second.known};
  if (a.shared.isSure() && b.shared.isSure())
    return combine(primitive, a, b);
  if (primitive == Multiply && a.pattern == nullptr)
    std::swap(a, b);
  switch (primitive) {
  case Multiply:
  case ShiftLeft: {
    if (b.pattern != nullptr || !b.shared.isSure())
      return {};
    LaneValue result = combine(primitive, {{}, a.pattern, known}, b);
    result.shared = symbols.apply(Add, result.shared, symbols.apply(primitive, a.shared, b.shared));
    return result;
  }
  case And:
  case Or:
  case Xor:
  case ShiftRight:
  case ShiftRightSigned: return applyToAligned(primitive, a, b);
  case Less:
  case LessSigned:
    if (a.shared.symbol == b.shared.symbol)
      return combine(LessSigned, withoutSymbol(a), withoutSymbol(b));
    return compareAsWhole(primitive, a, b);
  default: return {};
  }
}

} // namespace gcnregs::analysis
