// Builds symbols. Each has a fingerprint, a 64-bit number that says how it was computed. The
// fingerprint of a sum or a multiple is the sum or the multiple of the fingerprints, so (a + b) - b
// is found to be a. Each symbol also keeps its operands, so that it can be computed again when more
// is known of them.
//
// Every comparison becomes a test of one symbol against a range. Unknown numbers are sizes and
// indices, so their sums and multiples are taken not to overflow.

#include "analysis/lanes/symbols.h"

#include <llvm/Support/MathExtras.h>

namespace gcnregs::analysis {

using isa::Primitive;

namespace {

/// The tests inside an open value that is deeper than this are not tried one by one. Such a value
/// is mostly a quotient of 64 bits, and no outcome of its dozens of carries would make it simpler.
constexpr unsigned kDeepestSearched = 48;

} // namespace

Symbols::Range Symbols::Range::plus(std::int64_t amount) const {
  auto shifted = [&](std::int64_t bound) { return bound + amount; };
  return map(shifted, shifted);
}

Symbols::Range Symbols::Range::negated() const {
  return {high >= INT32_MAX ? INT32_MIN : -high, low <= INT32_MIN ? INT32_MAX : -low};
}

Symbols::Symbols() : entries(1), byFingerprint(kSlotsPerSymbol * kUsualCount) {}

inline std::uint32_t& Symbols::slotFor(std::uint64_t fingerprint) {
  for (size_t index = fingerprint * 0x9e3779b97f4a7c15 >> 32;; ++index) {
    std::uint32_t& slot = byFingerprint[index & (byFingerprint.size() - 1)];
    if (slot == 0 || entries[slot].fingerprint == fingerprint)
      return slot;
  }
}

std::uint32_t Symbols::intern(std::uint64_t fingerprint, Kind kind, Primitive primitive,
                              const std::array<Term, 3>& operands, unsigned alignment) {
  if (kSlotsPerSymbol * entries.size() > byFingerprint.size()) {
    byFingerprint.assign(4 * byFingerprint.size(), 0);
    for (std::uint32_t known = 1; known < entries.size(); ++known)
      slotFor(entries[known].fingerprint) = known;
  }
  std::uint32_t& slot = slotFor(fingerprint);
  if (slot != 0)
    return slot;
  ++work;
  const std::uint32_t symbol = slot = entries.size();
  std::uint64_t parts = bitOf(symbol);
  Traits traits = 0;
  unsigned depth = 0;
  std::uint32_t firstTest = 0;
  for (const Term operand : operands) {
    const Entry& part = entries[operand.symbol];
    parts |= part.parts;
    traits |= part.traits;
    depth = std::max<unsigned>(depth, part.depth + 1);
    firstTest = firstTest != 0 ? firstTest : part.firstTest;
  }
  if (kind == Kind::Test) {
    if (firstTest == 0 || (depth > kDeepestSearched && (traits & kOpen) != 0))
      firstTest = symbol;
    traits &= ~kOpen;
  }

  Entry& entry = entries.emplace_back();
  entry.fingerprint = fingerprint;
  // Symbols are resolved by recursion, so one that is too deep loses its definition.
  if (constexpr unsigned kMostDepth = 200; depth > kMostDepth) {
    entry.traits = kTooDeep | kOpen;
    entry.alignment = 0;
    entry.parts = bitOf(symbol);
    return symbol;
  }
  entry.parts = parts;
  entry.kind = kind;
  entry.primitive = primitive;
  entry.traits = traits;
  entry.alignment = std::min(alignment, 31U);
  entry.depth = depth;
  entry.operands = operands;
  entry.firstTest = firstTest;
  return symbol;
}

Term Symbols::unknown(std::uint64_t identity, Traits traits) {
  const std::uint32_t symbol = intern(mix(identity, traits) | 1, Kind::Unknown, {}, {}, 0);
  entries[symbol].traits = traits | kOpen;
  return {symbol};
}

/// A symbol for an operation that cannot be simplified.
Term Symbols::opaque(Primitive primitive, Term a, Term b, Term c) {
  std::uint64_t fingerprint = static_cast<unsigned>(primitive);
  for (const Term operand : {a, b, c})
    fingerprint = mix(fingerprint, identityOf(operand));
  auto zerosOf = [&](Term value) {
    return std::min<unsigned>(alignmentOf(value), std::countr_zero(value.offset));
  };
  unsigned alignment = 0;
  if (primitive == Primitive::Multiply)
    alignment = zerosOf(a) + zerosOf(b);
  else if (primitive == Primitive::And)
    alignment = std::max(zerosOf(a), zerosOf(b));
  return {intern(fingerprint | 1, Kind::Operation, primitive, {a, b, c}, alignment)};
}

Term Symbols::add(Term a, Term b) {
  const std::uint32_t offset = a.offset + b.offset;
  if (a.isSure() || b.isSure())
    return {a.symbol | b.symbol, offset};
  const std::uint64_t sum = entries[a.symbol].fingerprint + entries[b.symbol].fingerprint;
  if (sum == 0)
    return Term::of(offset);
  return {intern(sum, Kind::Operation, Primitive::Add, {{{a.symbol}, {b.symbol}}},
                 std::min(alignmentOf(a), alignmentOf(b))),
          offset};
}

// A multiple of a sum is kept as a sum of multiples, and a multiple of a multiple as one multiple.
Term Symbols::scale(Term value, std::uint32_t factor) {
  if (value.isSure())
    return apply(Primitive::Multiply, value, Term::of(factor));
  const Entry entry = entries[value.symbol];
  const std::uint64_t multiple = entry.fingerprint * static_cast<std::int32_t>(factor);
  const Term offset = Term::of(value.offset * factor);
  if (multiple == 0)
    return offset;
  if (const std::uint32_t known = slotFor(multiple))
    return {known, offset.offset};
  const auto [left, right, unused] = entry.operands;
  if (entry.kind == Kind::Operation && entry.primitive == Primitive::Add)
    return add(add(scale(left, factor), scale(right, factor)), offset);
  if (entry.kind == Kind::Operation && entry.primitive == Primitive::Multiply && right.isSure())
    return add(scale(left, factor * right.offset), offset);
  return {intern(multiple, Kind::Operation, Primitive::Multiply,
                 {{{value.symbol}, Term::of(factor)}}, entry.alignment + std::countr_zero(factor)),
          offset.offset};
}

/// And, Or or Xor. If one operand is known, that is `b`.
Term Symbols::applyBitwise(Primitive primitive, Term a, Term b) {
  const bool isAnd = primitive == Primitive::And;
  if (a == b)
    return primitive == Primitive::Xor ? Term() : a;
  if (!b.isSure())
    return opaque(primitive, a, b);
  // Where the constant decides or keeps all bits that the symbol can set, only the offset is left
  // to compute.
  const std::uint32_t symbolBits = ~0U << alignmentOf(a);
  const std::uint32_t offset = compute(primitive, a.offset, b.offset, 0);
  if ((b.offset & symbolBits) == 0)
    return {isAnd ? 0 : a.symbol, offset};
  if ((~b.offset & symbolBits) == 0 && primitive != Primitive::Xor)
    return {isAnd ? a.symbol : 0, offset};
  // Code rounds a size down both with a mask and with two shifts.
  if (isAnd && has(a, kOpen) && std::has_single_bit(-b.offset))
    return scale(apply(Primitive::ShiftRightSigned, a, Term::of(std::countr_zero(b.offset))),
                 -b.offset);
  return opaque(primitive, a, b);
}

Term Symbols::test(Term value, Range range) {
  if (const auto number = static_cast<std::int32_t>(value.offset); value.isSure())
    return Term::of(number >= range.low && number <= range.high ? 1 : 0);
  range = range.plus(-std::int64_t{static_cast<std::int32_t>(value.offset)});
  if (range.isEmpty() || (range.low == INT32_MIN && range.high == INT32_MAX))
    return Term::of(range.isEmpty() ? 0 : 1);
  if (const std::optional<Term> simpler = testOperand(value.symbol, range))
    return *simpler;
  const std::uint64_t identity = mix(mix(entries[value.symbol].fingerprint, range.low), range.high);
  const Term truth{intern(identity, Kind::Test, {},
                          {{{value.symbol}, Term::of(range.low), Term::of(range.high)}}, 0)};
  return foldsTests ? resolve(truth) : truth;
}

/// Turns a test of a multiple or a shift into a test of the operand, so that all tests of one
/// number meet on one symbol.
std::optional<Term> Symbols::testOperand(std::uint32_t symbol, Range range) {
  const Entry entry = entries[symbol];
  if (entry.kind != Kind::Operation || (entry.traits & kOpen) == 0)
    return std::nullopt;
  if (entry.primitive == Primitive::Add && static_cast<std::int64_t>(entry.fingerprint) < 0)
    if (const Term opposite = scale({symbol}, ~0U); identityOf(opposite) == -entry.fingerprint)
      return test(opposite, range.negated());
  const auto [operand, second, unused] = entry.operands;
  const std::int64_t constant = static_cast<std::int32_t>(second.offset);
  if (!second.isSure())
    return std::nullopt;
  if (entry.primitive == Primitive::Multiply) {
    const std::int64_t factor = std::abs(constant);
    return test(operand,
                (constant < 0 ? range.negated() : range)
                    .map([&](std::int64_t low) { return llvm::divideCeilSigned(low, factor); },
                         [&](std::int64_t high) { return llvm::divideFloorSigned(high, factor); }));
  }
  if (entry.primitive != Primitive::ShiftRight && entry.primitive != Primitive::ShiftRightSigned)
    return std::nullopt;
  const std::int64_t unit = std::int64_t{1} << (constant & 31);
  const Range wide = range.map([&](std::int64_t low) { return low * unit; },
                               [&](std::int64_t high) { return (high * unit) + unit - 1; });
  if (entry.primitive == Primitive::ShiftRightSigned)
    return test(operand, wide);
  // Read as unsigned, the negative numbers follow the positive ones.
  if (range.high >= ((std::int64_t{1} << 32) / unit) - 1 && wide.low <= INT32_MAX)
    return negation(test(operand, {0, wide.low - 1}));
  if (range.high < (std::int64_t{1} << 31) / unit)
    return test(operand, {std::max<std::int64_t>(wide.low, 0), wide.high});
  return std::nullopt;
}

/// Whether `a < b` as unsigned numbers, of which one is known.
Term Symbols::compareUnsigned(Term a, Term b) {
  if (a.is(~0U))
    return {};
  // `a < b` is `!(b < a + 1)`. Read as unsigned, the negative numbers follow the positive ones.
  const std::int64_t bound = static_cast<std::int32_t>(b.isSure() ? b.offset : a.offset + 1);
  const Term other = b.isSure() ? a : b;
  const Term inside = test(other, bound >= 0 ? Range{0, bound - 1} : Range{bound, -1});
  return (bound >= 0) == b.isSure() ? inside : negation(inside);
}

Term Symbols::compare(Primitive primitive, Term a, Term b) {
  if (primitive == Primitive::Less && (a.isSure() || b.isSure()))
    return compareUnsigned(a, b);
  if (!has(a, kOpen) && !has(b, kOpen))
    return opaque(primitive, a, b);
  if (a.isSure() || b.isSure()) {
    const std::int64_t bound = static_cast<std::int32_t>(b.isSure() ? b.offset : a.offset);
    if (primitive == Primitive::Equal)
      return test(b.isSure() ? a : b, {bound, bound});
    return b.isSure() ? test(a, {INT32_MIN, bound - 1}) : test(b, {bound + 1, INT32_MAX});
  }
  return test(apply(Primitive::Subtract, a, b),
              primitive == Primitive::Equal ? Range{0, 0} : Range{INT32_MIN, -1});
}

// Bits in doubt go through the operations on lane masks one by one. An `else` gets its mask by an
// exclusive or with the mask from before the `if`, so that keeps the lanes restorable.
Uniform Symbols::applyToDoubtful(Primitive primitive, const Uniform& first, const Uniform& second,
                                 const Uniform& third) {
  using enum Primitive;
  const Uniform a = withoutSymbol(first);
  if (primitive == Select && (a.isSure() || a.offset != 0))
    return a.offset != 0 ? second : third;
  const Uniform b = withoutSymbol(second);
  const Uniform c = withoutSymbol(third);
  auto valueOf = [](std::uint32_t ones, std::uint32_t doubt, std::uint32_t restorable) {
    return Uniform{0, ones & ~doubt, doubt, restorable & doubt};
  };
  const std::uint32_t either = a.doubt | b.doubt;
  switch (primitive) {
  case And:
    return valueOf(a.offset & b.offset, either & (a.offset | a.doubt) & (b.offset | b.doubt),
                   (a.offset | a.restorable) & (b.offset | b.restorable));
  case Or:
    return valueOf(a.offset | b.offset, either & ~a.offset & ~b.offset,
                   a.restorable | b.restorable);
  case Xor:
    return valueOf(a.offset ^ b.offset, either, a.offset | b.offset | a.restorable | b.restorable);
  case Equal: return Uniform::inDoubt(((a.offset ^ b.offset) & ~either) != 0 ? 0 : 1);
  case Less:
  case LessSigned: return Uniform::inDoubt(1);
  case Select: return valueOf(b.offset, b.doubt | c.doubt | (b.offset ^ c.offset), 0);
  default: return Uniform::inDoubt();
  }
}

/// The value as a number. If the assumptions leave its symbol open, all of its bits are in doubt.
inline Uniform Symbols::withoutSymbol(const Uniform& value) {
  const Uniform resolved = resolve(value);
  return resolved.hasSymbol() ? Uniform{0, 0, ~0U, ~0U} : resolved;
}

Term Symbols::applyToSymbolic(Primitive primitive, Term a, Term b, Term c) {
  using enum Primitive;
  const bool commutes =
      primitive == Multiply || primitive == And || primitive == Or || primitive == Xor;
  if (commutes && a.symbol < b.symbol)
    std::swap(a, b);
  switch (primitive) {
  case Add: return add(a, b);
  case Subtract: return add(a, scale(b, ~0U));
  case Multiply: return b.isSure() ? scale(a, b.offset) : opaque(Multiply, a, b);
  case ShiftLeft: return b.isSure() ? scale(a, 1U << (b.offset & 31)) : opaque(ShiftLeft, a, b);
  case ShiftRight:
  case ShiftRightSigned: return b.isSure() && (b.offset & 31) == 0 ? a : opaque(primitive, a, b);
  case And:
  case Or:
  case Xor: return applyBitwise(primitive, a, b);
  case Equal:
  case Less:
  case LessSigned: return compare(primitive, a, b);
  case Select:
    if (a.isSure() || b == c)
      return a.offset != 0 ? b : c;
    return opaque(Select, has(a, kOpen) ? isNonzero(a) : a, b, c);
  default: return opaque(primitive, a, b, c);
  }
}

bool Symbols::isAllOrNothing(Term mask, std::uint32_t lanes, unsigned depth) const {
  if (!mask.hasSymbol())
    return (mask.offset & lanes) == 0 || (~mask.offset & lanes) == 0;
  const Entry& entry = entries[mask.symbol];
  if (depth == 0 || mask.offset != 0 || entry.kind != Kind::Operation)
    return false;
  auto holdsFor = [&](unsigned index) {
    return isAllOrNothing(entry.operands.at(index), lanes, depth - 1);
  };
  switch (entry.primitive) {
  case Primitive::And:
  case Primitive::Or:
  case Primitive::Xor: return holdsFor(0) && holdsFor(1);
  case Primitive::Select: return holdsFor(1) && holdsFor(2);
  default: return false;
  }
}

} // namespace gcnregs::analysis
