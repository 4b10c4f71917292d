#pragma once

// Arithmetic on numbers that are not known before a kernel runs, such as its arguments, and the
// assumptions about them that one path through the kernel has made.

#include "isa/primitive.h"

#include <llvm/ADT/SmallVector.h>

#include <array>
#include <cassert>
#include <optional>
#include <span>
#include <vector>

namespace gcnregs::analysis {

struct Term;

/// A 32-bit value that all lanes of a wave share. It is either a `Term`, or a number of which some
/// bits are in doubt. Bits in doubt come from data that is not followed.
struct Uniform {
  std::uint32_t symbol = 0; ///< An index in `Symbols`, or 0.
  std::uint32_t offset = 0; ///< It has a 0 for each bit that is in doubt.
  std::uint32_t doubt = 0;
  /// In a lane mask, those lanes in doubt that were surely on when the mask was made. Code that
  /// restores EXEC from the mask ends the `if` or the loop that has put them in doubt.
  std::uint32_t restorable = 0;

  static Uniform of(std::uint32_t constant) { return {0, constant}; }
  static Uniform inDoubt(std::uint32_t bits = ~0U) { return {0, 0, bits}; }

  [[nodiscard]] bool hasSymbol() const { return symbol != 0; }
  [[nodiscard]] bool hasDoubt() const { return doubt != 0; }
  [[nodiscard]] bool isSure() const { return (symbol | doubt) == 0; }
  [[nodiscard]] bool is(std::uint32_t constant) const { return isSure() && offset == constant; }
  /// The same value, which must have no bits in doubt.
  [[nodiscard]] Term term() const;
  bool operator==(const Uniform&) const = default;
};

/// An unknown symbol plus a known offset, or just a known number. A symbol means the same in all
/// waves, so assumptions can be made about it.
struct Term {
  std::uint32_t symbol = 0; ///< An index in `Symbols`, or 0.
  std::uint32_t offset = 0;

  static Term of(std::uint32_t constant) { return {0, constant}; }

  [[nodiscard]] bool hasSymbol() const { return symbol != 0; }
  [[nodiscard]] bool isSure() const { return symbol == 0; }
  [[nodiscard]] bool is(std::uint32_t constant) const { return *this == of(constant); }
  operator Uniform() const { return {symbol, offset}; } // NOLINT(*-explicit-*): nothing is lost.
  bool operator==(const Term&) const = default;
};

inline Term Uniform::term() const {
  assert(!hasDoubt());
  return {symbol, offset};
}

/// Mixes two numbers into the identity of a symbol.
constexpr std::uint64_t mix(std::uint64_t left, std::uint64_t right) {
  const std::uint64_t sum = ((left ^ left >> 31) * 0x9e3779b97f4a7c15) + right + 0x2545f4914f6cdd1d;
  const std::uint64_t product = (sum ^ sum >> 29) * 0xbf58476d1ce4e5b9;
  return product ^ product >> 32;
}

/// The table of symbols. Values that are computed in the same way get the same symbol, in every
/// wave, so an assumption that one wave makes also binds the others.
class Symbols {
public:
  using Traits = std::uint8_t;
  static constexpr Traits kFromWorkgroupId = 1;

  /// An assumption: the symbol lies from `low` to `high`, or else outside that range.
  struct Fact {
    std::uint32_t symbol = 0;
    std::int32_t low = 0;
    std::int32_t high = 0;
    bool isInside = true;
    std::uint32_t previous = 0; ///< One more than the index of the symbol's previous fact, or 0.
  };

  Symbols();

  /// A value of which nothing is known. Equal identities give the same value.
  Term unknown(std::uint64_t identity, Traits traits = 0);

  [[gnu::always_inline]] Term apply(isa::Primitive primitive, Term a, Term b = {}, Term c = {}) {
    if ((a.symbol | b.symbol | c.symbol) != 0)
      return applyToSymbolic(primitive, a, b, c);
    return Term::of(compute(primitive, a.offset, b.offset, c.offset));
  }
  /// Like `apply`, for operands that may have bits in doubt.
  [[gnu::always_inline]] Uniform applyToAny(isa::Primitive primitive, const Uniform& a,
                                            const Uniform& b = {}, const Uniform& c = {}) {
    if ((a.doubt | b.doubt | c.doubt) != 0)
      return applyToDoubtful(primitive, a, b, c);
    return apply(primitive, a.term(), b.term(), c.term());
  }
  /// 1 if the value is not 0, and otherwise 0.
  Term isNonzero(Term value) { return negation(apply(isa::Primitive::Equal, value)); }
  Uniform isNonzero(const Uniform& value) {
    return applyToAny(isa::Primitive::Xor, applyToAny(isa::Primitive::Equal, value),
                      Uniform::of(1));
  }

  /// The value, simplified by all that has been assumed so far.
  Term resolve(Term value) { return value.hasSymbol() ? resolveSymbolic(value) : value; }
  Uniform resolve(const Uniform& value) {
    return value.hasSymbol() ? resolveSymbolic(value.term()) : value;
  }
  /// Assumes what it takes for `truth` to be 0 or 1, as `outcome` says. If that contradicts the
  /// earlier assumptions, nothing is assumed and the result is false.
  bool assume(Term truth, bool outcome);
  /// Whether `truth` is 1 if each open test in it has the outcome that it has for a large size.
  bool isLikely(Term truth);
  /// If the value depends only on tests, assumes an outcome for each. Returns the resolved value.
  Term settle(Term value) { return value.hasSymbol() ? settleSymbolic(value) : value; }
  Uniform settle(const Uniform& value) {
    return value.hasSymbol() ? settleSymbolic(value.term()) : value;
  }

  [[nodiscard]] bool has(Term value, Traits trait) const {
    return (entries[value.symbol].traits & trait) != 0;
  }
  /// The number of low bits that are 0 in the value's symbol.
  [[nodiscard]] unsigned alignmentOf(Term value) const { return entries[value.symbol].alignment; }
  /// A number that is equal for equal values. That of a sum is the sum of those of its parts.
  [[nodiscard]] std::uint64_t identityOf(Term value) const {
    return entries[value.symbol].fingerprint + static_cast<std::int32_t>(value.offset);
  }
  /// Whether the bits `lanes` of a mask are all 0 or all 1, whatever is assumed later.
  [[nodiscard]] bool isAllOrNothing(Term mask, std::uint32_t lanes, unsigned depth = 6) const;

  [[nodiscard]] std::span<const Fact> assumptions() const { return facts; }
  /// Forgets all assumptions but the first `count`.
  void retract(size_t count);
  /// Replaces all assumptions by ones that `assumptions` has returned earlier.
  void restore(std::span<const Fact> earlier);

  /// Whether a new test that the assumptions decide becomes a constant at once. That is quicker,
  /// but hides which test a later branch rests on.
  bool foldsTests = false;
  /// The tests to which `settle` has given their likely outcome, because nothing else decided them.
  std::vector<std::pair<Term, bool>> settledTests;
  /// A measure of the time spent, in the steps of a run.
  std::int64_t work = 0;

private:
  /// The value is more than a function of the outcomes of tests.
  static constexpr Traits kOpen = 2;
  /// A part of the value has lost its definition, so nothing may be assumed of it.
  static constexpr Traits kTooDeep = 4;

  /// The bit of a symbol in a Bloom filter.
  static std::uint64_t bitOf(std::uint32_t symbol) { return std::uint64_t{1} << (symbol % 64); }

  enum class Kind : std::uint8_t {
    Unknown,
    Operation,
    Test, ///< Whether the first operand lies in the range from the second to the third.
  };

  struct Entry {
    std::uint64_t fingerprint = 0;
    std::uint64_t parts = 0; ///< A Bloom filter of this symbol and all that it is computed from.
    /// Like `parts`, for the symbols whose facts were looked at to find `resolved`.
    std::uint64_t consulted = 0;
    Kind kind = Kind::Unknown;
    isa::Primitive primitive = {};
    Traits traits = 0;
    std::uint8_t alignment = 32;
    std::uint8_t depth = 0;
    std::array<Term, 3> operands = {};
    std::uint32_t firstTest = 0;  ///< The test of the symbol that a search tries first, or 0.
    std::uint32_t lastFact = 0;   ///< As `Fact::previous`.
    std::uint32_t resolvedIn = 0; ///< The `version` for which `resolved` holds.
    Term resolved = {};
  };

  /// A range of signed numbers. A bound at the limit of 32 bits stands for no bound.
  struct Range {
    std::int64_t low = INT32_MIN;
    std::int64_t high = INT32_MAX;

    [[nodiscard]] bool isEmpty() const { return low > high; }
    /// Applies a rising function to the bounds that exist.
    [[nodiscard]] Range map(auto toLow, auto toHigh) const {
      return {low <= INT32_MIN ? INT32_MIN : std::max<std::int64_t>(toLow(low), INT32_MIN),
              high >= INT32_MAX ? INT32_MAX : std::min<std::int64_t>(toHigh(high), INT32_MAX)};
    }
    [[nodiscard]] Range plus(std::int64_t amount) const;
    [[nodiscard]] Range negated() const;
  };

  // symbols.cpp builds symbols.
  /// The slot of `byFingerprint` that has the symbol, or else the free slot where it would go.
  std::uint32_t& slotFor(std::uint64_t fingerprint);
  std::uint32_t intern(std::uint64_t fingerprint, Kind kind, isa::Primitive primitive,
                       const std::array<Term, 3>& operands, unsigned alignment);
  Uniform withoutSymbol(const Uniform& value);
  Term applyToSymbolic(isa::Primitive primitive, Term a, Term b, Term c);
  Uniform applyToDoubtful(isa::Primitive primitive, const Uniform& first, const Uniform& second,
                          const Uniform& third);
  Term opaque(isa::Primitive primitive, Term a, Term b, Term c = {});
  Term add(Term a, Term b);
  Term scale(Term value, std::uint32_t factor);
  Term applyBitwise(isa::Primitive primitive, Term a, Term b);
  Term compareUnsigned(Term a, Term b);
  Term compare(isa::Primitive primitive, Term a, Term b);
  Term test(Term value, Range range);
  std::optional<Term> testOperand(std::uint32_t symbol, Range range);
  Term negation(Term truth) { return apply(isa::Primitive::Xor, truth, Term::of(1)); }

  // assumptions.cpp keeps the facts, and simplifies symbols by them.
  Term resolveSymbolic(Term value);
  [[nodiscard]] bool isResolved(const Entry& entry) const;
  Term settleSymbolic(Term value);
  Term rebuild(std::uint32_t symbol);
  Term refine(std::uint32_t symbol);
  [[nodiscard]] Range rangeOf(Term value, Range within, unsigned depth = 2) const;
  [[nodiscard]] Range naturalRangeOf(const Entry& entry, unsigned depth) const;
  void addFact(Fact fact);
  bool decide(std::uint32_t test, bool outcome);
  bool search(Term truth, bool outcome);
  [[nodiscard]] bool likelyOutcomeOf(std::uint32_t test) const;

  /// The table has room for this many symbols in itself, which is enough for most runs.
  static constexpr unsigned kUsualCount = 256;
  static constexpr unsigned kSlotsPerSymbol = 4;

  llvm::SmallVector<Entry, kUsualCount> entries;
  /// A hash table of the symbols, with 0 in each free slot. It is a quarter of the size of a map
  /// that repeats the fingerprints, which matters because a run looks up a symbol in most of its
  /// steps.
  llvm::SmallVector<std::uint32_t, kSlotsPerSymbol * kUsualCount> byFingerprint;
  llvm::SmallVector<Fact, 32> facts;
  std::uint32_t version = 1;        ///< It changes whenever the facts do.
  std::uint32_t lastRetraction = 1; ///< The version at which a fact was last taken back.
  std::uint64_t consulted = 0;      ///< `Entry::consulted` for the symbol that is being resolved.
  unsigned triesLeft = 0;           ///< Bounds the search of one call of `assume`.
};

} // namespace gcnregs::analysis
