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

/// Room for this many symbols is made at the start, which spares most runs from growing the table.
constexpr unsigned kUsualCount = 256;

/// `DenseMap` keeps the two highest keys for itself.
std::uint64_t keyOf(std::uint64_t fingerprint) { return std::min(fingerprint, ~std::uint64_t{2}); }

} // namespace

Symbols::Range Symbols::Range::plus(std::int64_t amount) const {
  auto shifted = [&](std::int64_t bound) { return bound + amount; };
  return map(shifted, shifted);
}

Symbols::Range Symbols::Range::negated() const {
  return {high >= INT32_MAX ? INT32_MIN : -high, low <= INT32_MIN ? INT32_MAX : -low};
}

Symbols::Symbols() : byFingerprint(kUsualCount) {
  entries.reserve(kUsualCount);
  entries.emplace_back();
}

std::uint32_t Symbols::intern(std::uint64_t fingerprint, Kind kind, Primitive primitive,
                              const std::array<Uniform, 3>& operands, unsigned alignment) {
  const auto [found, isNew] = byFingerprint.try_emplace(keyOf(fingerprint), entries.size());
  if (!isNew)
    return found->second;
  ++work;
  const std::uint32_t symbol = found->second;
  Entry entry{fingerprint, std::uint64_t{1} << (symbol % 64), kind, primitive};
  entry.alignment = std::min(alignment, 31U);
  entry.operands = operands;
  for (const Uniform operand : operands) {
    const Entry& part = entries[operand.symbol];
    entry.parts |= part.parts;
    entry.traits |= part.traits;
    entry.depth = std::max<unsigned>(entry.depth, part.depth + 1);
    entry.firstTest = entry.firstTest != 0 ? entry.firstTest : part.firstTest;
  }
  if (kind == Kind::Test) {
    entry.traits &= ~kOpen;
    entry.firstTest = entry.firstTest != 0 ? entry.firstTest : symbol;
  }
  // Symbols are resolved by recursion, so one that is too deep loses its definition.
  constexpr unsigned kMostDepth = 200;
  if (entry.depth > kMostDepth)
    entry = {.fingerprint = fingerprint, .traits = kTooDeep | kOpen, .alignment = 0};
  entries.push_back(entry);
  return symbol;
}

Uniform Symbols::unknown(std::uint64_t identity, Traits traits) {
  const std::uint32_t symbol = intern(mix(identity, traits) | 1, Kind::Unknown, {}, {}, 0);
  entries[symbol].traits = traits | kOpen;
  return {symbol};
}

/// A symbol for an operation that cannot be simplified.
Uniform Symbols::opaque(Primitive primitive, Uniform a, Uniform b, Uniform c) {
  std::uint64_t fingerprint = static_cast<unsigned>(primitive);
  for (const Uniform operand : {a, b, c})
    fingerprint = mix(fingerprint, identityOf(operand));
  auto zerosOf = [&](Uniform value) {
    return std::min<unsigned>(alignmentOf(value), std::countr_zero(value.offset));
  };
  unsigned alignment = 0;
  if (primitive == Primitive::Multiply)
    alignment = zerosOf(a) + zerosOf(b);
  else if (primitive == Primitive::And)
    alignment = std::max(zerosOf(a), zerosOf(b));
  return {intern(fingerprint | 1, Kind::Operation, primitive, {a, b, c}, alignment)};
}

Uniform Symbols::add(Uniform a, Uniform b) {
  const std::uint32_t offset = a.offset + b.offset;
  if (a.isSure() || b.isSure())
    return {a.symbol | b.symbol, offset};
  const std::uint64_t sum = entries[a.symbol].fingerprint + entries[b.symbol].fingerprint;
  if (sum == 0)
    return Uniform::of(offset);
  return {intern(sum, Kind::Operation, Primitive::Add, {{{a.symbol}, {b.symbol}}},
                 std::min(alignmentOf(a), alignmentOf(b))),
          offset};
}

// A multiple of a sum is kept as a sum of multiples, and a multiple of a multiple as one multiple.
Uniform Symbols::scale(Uniform value, std::uint32_t factor) {
  if (value.isSure())
    return apply(Primitive::Multiply, value, Uniform::of(factor));
  const Entry entry = entries[value.symbol];
  const std::uint64_t multiple = entry.fingerprint * static_cast<std::int32_t>(factor);
  const Uniform offset = Uniform::of(value.offset * factor);
  if (multiple == 0)
    return offset;
  if (const std::uint32_t known = byFingerprint.lookup(keyOf(multiple)))
    return {known, offset.offset};
  const auto [left, right, unused] = entry.operands;
  if (entry.kind == Kind::Operation && entry.primitive == Primitive::Add)
    return add(add(scale(left, factor), scale(right, factor)), offset);
  if (entry.kind == Kind::Operation && entry.primitive == Primitive::Multiply && right.isSure())
    return add(scale(left, factor * right.offset), offset);
  return {intern(multiple, Kind::Operation, Primitive::Multiply,
                 {{{value.symbol}, Uniform::of(factor)}},
                 entry.alignment + std::countr_zero(factor)),
          offset.offset};
}

/// And, Or or Xor. If one operand is known, that is `b`.
Uniform Symbols::applyBitwise(Primitive primitive, Uniform a, Uniform b) {
  const bool isAnd = primitive == Primitive::And;
  if (a == b)
    return primitive == Primitive::Xor ? Uniform() : a;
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
    return scale(apply(Primitive::ShiftRightSigned, a, Uniform::of(std::countr_zero(b.offset))),
                 -b.offset);
  return opaque(primitive, a, b);
}

Uniform Symbols::test(Uniform value, Range range) {
  assert(!value.hasDoubt());
  if (const auto number = static_cast<std::int32_t>(value.offset); value.isSure())
    return Uniform::of(number >= range.low && number <= range.high ? 1 : 0);
  range = range.plus(-std::int64_t{static_cast<std::int32_t>(value.offset)});
  if (range.isEmpty() || (range.low == INT32_MIN && range.high == INT32_MAX))
    return Uniform::of(range.isEmpty() ? 0 : 1);
  if (const std::optional<Uniform> simpler = testOperand(value.symbol, range))
    return *simpler;
  const std::uint64_t identity = mix(mix(entries[value.symbol].fingerprint, range.low), range.high);
  const Uniform truth{intern(identity, Kind::Test, {},
                             {{{value.symbol}, Uniform::of(range.low), Uniform::of(range.high)}},
                             0)};
  return foldsTests ? resolve(truth) : truth;
}

/// Turns a test of a multiple or a shift into a test of the operand, so that all tests of one
/// number meet on one symbol.
std::optional<Uniform> Symbols::testOperand(std::uint32_t symbol, Range range) {
  const Entry entry = entries[symbol];
  if (entry.kind != Kind::Operation || (entry.traits & kOpen) == 0)
    return std::nullopt;
  if (entry.primitive == Primitive::Add && static_cast<std::int64_t>(entry.fingerprint) < 0)
    if (const Uniform opposite = scale({symbol}, ~0U); identityOf(opposite) == -entry.fingerprint)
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

Uniform Symbols::isNonzero(Uniform value) { return negation(apply(Primitive::Equal, value)); }

/// Whether `a < b` as unsigned numbers, of which one is known.
Uniform Symbols::compareUnsigned(Uniform a, Uniform b) {
  if (a.is(~0U))
    return {};
  // `a < b` is `!(b < a + 1)`. Read as unsigned, the negative numbers follow the positive ones.
  const std::int64_t bound = static_cast<std::int32_t>(b.isSure() ? b.offset : a.offset + 1);
  const Uniform other = b.isSure() ? a : b;
  const Uniform inside = test(other, bound >= 0 ? Range{0, bound - 1} : Range{bound, -1});
  return (bound >= 0) == b.isSure() ? inside : negation(inside);
}

Uniform Symbols::compare(Primitive primitive, Uniform a, Uniform b) {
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
Uniform Symbols::applyToDoubtful(Primitive primitive, Uniform a, Uniform b, Uniform c) {
  using enum Primitive;
  if (primitive == Select && (a.isSure() || a.offset != 0))
    return a.offset != 0 ? b : c;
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
Uniform Symbols::withoutSymbol(Uniform value) {
  value = resolve(value);
  return value.hasSymbol() ? Uniform{0, 0, ~0U, ~0U} : value;
}

Uniform Symbols::applyToSymbolic(Primitive primitive, Uniform a, Uniform b, Uniform c) {
  using enum Primitive;
  if (primitive == Select && !a.hasSymbol() && (a.isSure() || a.offset != 0))
    return a.offset != 0 ? b : c;
  if ((a.doubt | b.doubt | c.doubt) != 0) {
    const std::array operands{withoutSymbol(a), withoutSymbol(b), withoutSymbol(c)};
    return applyToDoubtful(primitive, operands[0], operands[1], operands[2]);
  }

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
    if (b == c)
      return b;
    return opaque(Select, has(a, kOpen) ? isNonzero(a) : a, b, c);
  default: return opaque(primitive, a, b, c);
  }
}

bool Symbols::isAllOrNothing(Uniform mask, std::uint32_t lanes, unsigned depth) const {
  if (!mask.hasSymbol())
    return (mask.doubt & lanes) == 0 && ((mask.offset & lanes) == 0 || (~mask.offset & lanes) == 0);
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
