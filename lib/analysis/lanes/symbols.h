#pragma once

// Arithmetic on numbers that are not known before a kernel runs, such as its arguments, and the
// assumptions about them that one path through the kernel has made.

#include "isa/primitive.h"

#include <llvm/ADT/DenseMap.h>

#include <array>
#include <optional>
#include <span>
#include <vector>

namespace gcnregs::analysis {

/// A 32-bit value that all lanes of a wave share. It is either an unknown symbol plus a known
/// offset, or a number of which some bits may be in doubt. A symbol means the same in all waves, so
/// assumptions can be made about it. Bits in doubt come from data that is not followed.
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
  bool operator==(const Uniform&) const = default;
};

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
  Uniform unknown(std::uint64_t identity, Traits traits = 0);

  [[gnu::always_inline]] Uniform apply(isa::Primitive primitive, Uniform a, Uniform b = {},
                                       Uniform c = {}) {
    if ((a.symbol | b.symbol | c.symbol) != 0)
      return applyToSymbolic(primitive, a, b, c);
    if ((a.doubt | b.doubt | c.doubt) != 0)
      return applyToDoubtful(primitive, a, b, c);
    return Uniform::of(compute(primitive, a.offset, b.offset, c.offset));
  }
  /// 1 if the value is not 0, and otherwise 0.
  Uniform isNonzero(Uniform value);

  /// The value, simplified by all that has been assumed so far.
  Uniform resolve(Uniform value) { return value.hasSymbol() ? resolveSymbolic(value) : value; }
  /// Assumes what it takes for `truth` to be 0 or 1, as `outcome` says. If that contradicts the
  /// earlier assumptions, nothing is assumed and the result is false.
  bool assume(Uniform truth, bool outcome);
  /// Whether `truth` is 1 if each open test in it has the outcome that it has for a large size.
  bool isLikely(Uniform truth);
  /// If the value depends only on tests, assumes an outcome for each. Returns the resolved value.
  Uniform settle(Uniform value) { return value.hasSymbol() ? settleSymbolic(value) : value; }

  [[nodiscard]] bool has(Uniform value, Traits trait) const {
    return (entries[value.symbol].traits & trait) != 0;
  }
  /// The number of low bits that are 0 in the value's symbol.
  [[nodiscard]] unsigned alignmentOf(Uniform value) const {
    return entries[value.symbol].alignment;
  }
  /// A number that is equal for equal values. That of a sum is the sum of those of its parts.
  [[nodiscard]] std::uint64_t identityOf(Uniform value) const {
    return entries[value.symbol].fingerprint + static_cast<std::int32_t>(value.offset);
  }
  /// Whether the bits `lanes` of a mask are all 0 or all 1, whatever is assumed later.
  [[nodiscard]] bool isAllOrNothing(Uniform mask, std::uint32_t lanes, unsigned depth = 6) const;

  [[nodiscard]] std::span<const Fact> assumptions() const { return facts; }
  /// Forgets all assumptions but the first `count`.
  void retract(size_t count);
  /// Replaces all assumptions by ones that `assumptions` has returned earlier.
  void restore(std::span<const Fact> earlier);

  /// Whether a new test that the assumptions decide becomes a constant at once. That is quicker,
  /// but hides which test a later branch rests on.
  bool foldsTests = false;
  /// The tests to which `settle` has given their likely outcome, because nothing else decided them.
  std::vector<std::pair<Uniform, bool>> settledTests;
  /// A measure of the time spent, in the steps of a run.
  std::int64_t work = 0;

private:
  /// The value is more than a function of the outcomes of tests.
  static constexpr Traits kOpen = 2;
  /// A part of the value has lost its definition, so nothing may be assumed of it.
  static constexpr Traits kTooDeep = 4;

  enum class Kind : std::uint8_t {
    Unknown,
    Operation,
    Test, ///< Whether the first operand lies in the range from the second to the third.
  };

  struct Entry {
    std::uint64_t fingerprint = 0;
    std::uint64_t parts = 0; ///< A Bloom filter of this symbol and all that it is computed from.
    Kind kind = Kind::Unknown;
    isa::Primitive primitive = {};
    Traits traits = 0;
    std::uint8_t alignment = 32;
    std::uint8_t depth = 0;
    std::array<Uniform, 3> operands = {};
    std::uint32_t firstTest = 0;  ///< The innermost test that the symbol depends on, or 0.
    std::uint32_t lastFact = 0;   ///< As `Fact::previous`.
    std::uint32_t resolvedIn = 0; ///< The `version` for which `resolved` holds.
    Uniform resolved = {};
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
  std::uint32_t intern(std::uint64_t fingerprint, Kind kind, isa::Primitive primitive,
                       const std::array<Uniform, 3>& operands, unsigned alignment);
  Uniform withoutSymbol(Uniform value);
  Uniform applyToSymbolic(isa::Primitive primitive, Uniform a, Uniform b, Uniform c);
  static Uniform applyToDoubtful(isa::Primitive primitive, Uniform a, Uniform b, Uniform c);
  Uniform opaque(isa::Primitive primitive, Uniform a, Uniform b, Uniform c = {});
  Uniform add(Uniform a, Uniform b);
  Uniform scale(Uniform value, std::uint32_t factor);
  Uniform applyBitwise(isa::Primitive primitive, Uniform a, Uniform b);
  Uniform compareUnsigned(Uniform a, Uniform b);
  Uniform compare(isa::Primitive primitive, Uniform a, Uniform b);
  Uniform test(Uniform value, Range range);
  std::optional<Uniform> testOperand(std::uint32_t symbol, Range range);
  Uniform negation(Uniform truth) { return apply(isa::Primitive::Xor, truth, Uniform::of(1)); }

  // assumptions.cpp keeps the facts, and simplifies symbols by them.
  Uniform resolveSymbolic(Uniform value);
  Uniform settleSymbolic(Uniform value);
  Uniform rebuild(std::uint32_t symbol);
  Uniform refine(std::uint32_t symbol);
  [[nodiscard]] Range rangeOf(Uniform value, Range within, unsigned depth = 2) const;
  [[nodiscard]] Range naturalRangeOf(const Entry& entry, unsigned depth) const;
  void addFact(Fact fact);
  bool decide(std::uint32_t test, bool outcome);
  bool search(Uniform truth, bool outcome);
  [[nodiscard]] bool likelyOutcomeOf(std::uint32_t test) const;

  std::vector<Entry> entries;
  llvm::DenseMap<std::uint64_t, std::uint32_t> byFingerprint;
  std::vector<Fact> facts;
  std::uint32_t version = 1;        ///< It changes whenever the facts do.
  std::uint32_t lastRetraction = 1; ///< The version at which a fact was last taken back.
  unsigned triesLeft = 0;           ///< Bounds the search of one call of `assume`.
};

} // namespace gcnregs::analysis
