// Keeps what a path has assumed about its symbols, and simplifies values by that. An assumption
// narrows one symbol to a range, or cuts a range out of it. A symbol that is left with one value is
// known from then on, and so is all that was computed from it. That is how the exit of a loop fixes
// its count, so that a later test of the count's lowest bit picks the right buffer.

#include "analysis/lanes/symbols.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace gcnregs::analysis {

using isa::Primitive;

/// What the operation that defines a symbol can give, from the ranges of its operands.
Symbols::Range Symbols::naturalRangeOf(const Entry& entry, unsigned depth) const {
  if (entry.kind == Kind::Test)
    return {0, 1};
  const auto [first, second, unused] = entry.operands;
  const std::int64_t constant = static_cast<std::int32_t>(second.offset);
  if (entry.kind != Kind::Operation)
    return {};
  if (entry.primitive == Primitive::And && second.isSure() && constant >= 0)
    return {0, constant};
  if (depth == 0)
    return {};
  const Range left = rangeOf(first, {}, depth - 1);
  if (entry.primitive == Primitive::Add) {
    const Range right = rangeOf(second, {}, depth - 1);
    return {right.low == INT32_MIN ? INT32_MIN : left.plus(right.low).low,
            right.high == INT32_MAX ? INT32_MAX : left.plus(right.high).high};
  }
  if (!second.isSure())
    return {};
  auto scaled = [&](std::int64_t bound) { return bound * std::abs(constant); };
  auto shifted = [&](std::int64_t bound) { return bound >> (constant & 31); };
  switch (entry.primitive) {
  case Primitive::Multiply: return (constant < 0 ? left.negated() : left).map(scaled, scaled);
  case Primitive::ShiftRightSigned: return left.map(shifted, shifted);
  case Primitive::ShiftRight:
    return left.low >= 0 ? left.map(shifted, shifted) : Range{0, shifted(UINT32_MAX)};
  default: return {};
  }
}

/// The lowest and the highest number that the value can be, if its symbol lies in `within`.
Symbols::Range Symbols::rangeOf(Term value, Range within, unsigned depth) const {
  const std::int64_t offset = static_cast<std::int32_t>(value.offset);
  if (value.isSure())
    return {offset, offset};
  const Entry& entry = entries[value.symbol];
  const Range natural = naturalRangeOf(entry, depth);
  Range range{std::max(natural.low, within.low), std::min(natural.high, within.high)};
  for (bool hasChanged = true; hasChanged && !range.isEmpty();) {
    const Range before = range;
    for (std::uint32_t index = entry.lastFact; index != 0; index = facts[index - 1].previous) {
      const Fact& fact = facts[index - 1];
      if (fact.isInside)
        range = {std::max<std::int64_t>(range.low, fact.low),
                 std::min<std::int64_t>(range.high, fact.high)};
      else if (fact.low <= range.low && range.low <= fact.high)
        range.low = std::int64_t{fact.high} + 1;
      else if (fact.low <= range.high && range.high <= fact.high)
        range.high = std::int64_t{fact.low} - 1;
    }
    hasChanged = range.low != before.low || range.high != before.high;
  }
  return range.isEmpty() ? range : range.plus(offset);
}

/// Computes a symbol again, from its resolved operands.
Term Symbols::rebuild(std::uint32_t symbol) {
  const std::array<Term, 3> old = entries[symbol].operands;
  const std::array now{resolve(old[0]), resolve(old[1]), resolve(old[2])};
  if (now == old)
    return {symbol};
  if (entries[symbol].kind == Kind::Test)
    return test(now[0], {static_cast<std::int32_t>(old[1].offset),
                         static_cast<std::int32_t>(old[2].offset)});
  return apply(entries[symbol].primitive, now[0], now[1], now[2]);
}

/// The constant that the ranges leave for a symbol whose operands are resolved, or else the symbol.
Term Symbols::refine(std::uint32_t symbol) {
  const Entry& entry = entries[symbol];
  const auto [first, second, third] = entry.operands;
  if (entry.kind == Kind::Test) {
    const Range wanted{static_cast<std::int32_t>(second.offset),
                       static_cast<std::int32_t>(third.offset)};
    if (const Range possible = rangeOf(first, {});
        possible.low >= wanted.low && possible.high <= wanted.high)
      return Term::of(1);
    return rangeOf(first, wanted).isEmpty() ? Term::of(0) : Term{symbol};
  }
  if (entry.kind == Kind::Operation && entry.primitive == Primitive::And && second.isSure()) {
    const Range range = rangeOf(first, {});
    const auto differing = static_cast<std::uint32_t>(range.low ^ range.high);
    if (std::cmp_less_equal(std::bit_width(differing), std::countr_zero(second.offset)))
      return Term::of(range.low & second.offset);
  }
  const Range range = rangeOf({symbol}, {}, 1);
  if (range.low != range.high)
    return {symbol};
  return Term::of(range.low);
}

/// Whether `Entry::resolved` still holds. More facts cannot change a value that has become a
/// constant, or one that they are not about.
inline bool Symbols::isResolved(const Entry& entry) const {
  if (entry.resolvedIn < lastRetraction)
    return false;
  // Since the last retraction, each version has added one fact.
  const std::span<const Fact> later = std::span(facts).last(version - entry.resolvedIn);
  return entry.resolved.isSure() || std::ranges::none_of(later, [&](const Fact& fact) {
           return (entry.consulted & bitOf(fact.symbol)) != 0;
         });
}

Term Symbols::resolveSymbolic(Term value) {
  const std::uint32_t symbol = value.symbol;
  const bool holds = isResolved(entries[symbol]);
  entries[symbol].resolvedIn = version;
  if (!holds) {
    // Two sums may each be defined by way of the other, so the recursion has to find an answer
    // here.
    entries[symbol].resolved = {symbol};
    ++work;
    const std::uint64_t outer = std::exchange(consulted, entries[symbol].parts);
    Term result = rebuild(symbol);
    result = result.symbol == symbol ? refine(symbol) : resolve(result);
    entries[symbol].resolved = result;
    entries[symbol].consulted = std::exchange(consulted, outer);
  }
  consulted |= entries[symbol].consulted;
  const Term resolved = entries[symbol].resolved;
  return value.offset == 0 ? resolved : apply(Primitive::Add, resolved, Term::of(value.offset));
}

void Symbols::addFact(Fact fact) {
  fact.previous = std::exchange(entries[fact.symbol].lastFact, facts.size() + 1);
  facts.push_back(fact);
  ++version;
}

void Symbols::retract(size_t count) {
  for (; facts.size() > count; facts.pop_back(), lastRetraction = ++version)
    entries[facts.back().symbol].lastFact = facts.back().previous;
}

void Symbols::restore(std::span<const Fact> earlier) {
  retract(0);
  for (const Fact& fact : earlier)
    addFact(fact);
}

/// Gives a test an outcome. Returns false if that contradicts an earlier fact, and the caller then
/// has to retract what was added.
bool Symbols::decide(std::uint32_t test, bool outcome) {
  const auto [subject, low, high] = entries[test].operands;
  const size_t earlierCount = facts.size();
  addFact({subject.symbol, static_cast<std::int32_t>(low.offset),
           static_cast<std::int32_t>(high.offset), outcome});
  // An earlier fact may be about a value that is computed from the subject. It has to hold for what
  // that value has now become.
  for (size_t index = 0; index < earlierCount; ++index) {
    const Fact fact = facts[index];
    if (fact.symbol <= subject.symbol || (entries[fact.symbol].parts & bitOf(subject.symbol)) == 0)
      continue;
    const Term value = resolve(Term{fact.symbol});
    const bool holds = value.symbol == fact.symbol
                           ? !rangeOf(value, {}).isEmpty()
                           : search(this->test(value, {fact.low, fact.high}), fact.isInside);
    if (!holds)
      return false;
  }
  return true;
}

/// The outcome of a test for a large positive number, which is what most sizes are.
bool Symbols::likelyOutcomeOf(std::uint32_t test) const {
  return entries[test].operands[2].is(INT32_MAX);
}

bool Symbols::isLikely(Term truth) {
  const size_t count = facts.size();
  const size_t settledCount = settledTests.size();
  const bool isOne = settle(truth).is(1);
  retract(count);
  settledTests.resize(settledCount);
  return isOne;
}

bool Symbols::search(Term truth, bool outcome) {
  truth = resolve(truth);
  if (truth.isSure())
    return (truth.offset != 0) == outcome;
  const std::uint32_t test = entries[truth.symbol].firstTest;
  const bool likely = likelyOutcomeOf(test);
  const size_t count = facts.size();
  for (const bool tried : {likely, !likely}) {
    if (test == 0 || triesLeft == 0 || has(truth, kTooDeep))
      break;
    --triesLeft;
    if (decide(test, tried) && search(truth, outcome))
      return true;
    retract(count);
  }
  return false;
}

bool Symbols::assume(Term truth, bool outcome) {
  constexpr unsigned kMostTries = 48;
  triesLeft = kMostTries;
  return search(truth, outcome);
}

Term Symbols::settleSymbolic(Term value) {
  for (value = resolve(value); value.hasSymbol() && !has(value, kOpen); value = resolve(value)) {
    const std::uint32_t test = entries[value.symbol].firstTest;
    const bool likely = likelyOutcomeOf(test);
    const size_t count = facts.size();
    if (assume({test}, likely))
      settledTests.emplace_back(Term{test}, likely);
    else
      assume({test}, !likely);
    if (facts.size() == count)
      break;
  }
  return value;
}

} // namespace gcnregs::analysis
