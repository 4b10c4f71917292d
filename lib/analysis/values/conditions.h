#pragma once

#include "analysis/dataflow/solver.h"

namespace gcnregs::analysis {

/// An analysis: the SGPRs of which it pays to know something, because that may decide a branch.
/// Such an SGPR is tested by two branches, or by one after a constant or another tested SGPR is
/// copied to it.
struct BranchInputs : ScalarSet {
  explicit BranchInputs(const Function& function);
};

/// What is known of the SGPRs on one path, or on all paths to one place. It serves to rule out
/// paths that cannot run. It holds a bounded number of facts, and forgetting one only rules out
/// less.
class Conditions {
public:
  void transfer(const Instruction& instruction, const BranchInputs& inputs) {
    if (instruction.is(isa::Property::WritesScalar))
      execute(instruction, inputs);
  }
  /// Learns from the way in which a block is left. Returns false if that way is ruled out.
  bool crossEdge(const Function& function, BlockId from, BlockId to);
  void forget(const ScalarSet& registers);

  /// Keeps what both know. Returns true if that is less than before.
  bool intersect(const Conditions& other);
  [[nodiscard]] bool knowsNoMoreThan(const Conditions& other) const {
    return !Conditions(*this).intersect(other);
  }

private:
  static constexpr std::uint8_t kNoSgpr = 0xff;

  /// The SGPR `left` compares with `right`, or else with `constant`, in one of some ways.
  struct Comparison {
    enum class Kind : std::uint8_t { Unsigned, Signed, Bit };

    std::uint8_t left = 0;
    std::uint8_t right = kNoSgpr;
    Kind kind = Kind::Unsigned; ///< With `Bit`, one bit of `left` is compared with 0.
    std::uint8_t outcomes =
        0; ///< A bit for less, for equal and for greater, as in `isa::Relation`.
    std::uint32_t constant = 0;

    [[nodiscard]] bool isBound() const { return right == kNoSgpr && kind != Kind::Bit; }
    [[nodiscard]] bool holdsFor(std::uint32_t value) const;
    bool operator==(const Comparison&) const = default;
  };

  /// In their lowest `bits` bits, the SGPR `left` equals `right` plus `amount`, or else just
  /// `amount`.
  struct Difference {
    std::uint8_t left = 0;
    std::uint8_t right = kNoSgpr;
    std::uint8_t bits = 32;
    std::uint32_t amount = 0;
  };

  /// A value of which the lowest `bits` bits are known.
  struct LowBits {
    unsigned bits = 0;
    std::uint32_t value = 0;
  };

  /// A list of fixed capacity that drops its oldest item when it is full.
  template <typename Item>
  struct Recent {
    std::array<Item, 8> items = {};
    std::uint8_t count = 0;

    auto* begin() { return items.data(); }
    auto* end() { return items.data() + count; }
    [[nodiscard]] const Item* begin() const { return items.data(); }
    [[nodiscard]] const Item* end() const { return items.data() + count; }
    void add(const Item& item) {
      if (count == items.size())
        std::shift_left(begin(), begin() + count--, 1);
      items[count++] = item;
    }
    void eraseIf(auto isLost) { count = std::remove_if(begin(), end(), isLost) - begin(); }
  };

  static std::optional<Comparison> comparisonOf(const Instruction& instruction);
  void execute(const Instruction& instruction, const BranchInputs& inputs);
  [[nodiscard]] std::optional<std::uint32_t> firstSourceOf(const Instruction& instruction) const;
  [[nodiscard]] LowBits lowBitsOf(const isa::Source& source) const;
  [[nodiscard]] LowBits directBitsOf(unsigned sgpr) const;
  [[nodiscard]] llvm::SmallVector<std::uint32_t, 2> samplesOf(unsigned sgpr,
                                                              const Comparison* extra) const;
  [[nodiscard]] bool allows(const Comparison& comparison) const;
  void forgetSgprs(auto isLost, std::optional<std::pair<unsigned, std::uint32_t>> step = {});

  Recent<Comparison> comparisons;
  Recent<Difference> differences;
  std::optional<Comparison> ifScc; ///< What holds if SCC is 1. Its opposite holds if SCC is 0.
  std::optional<bool> scc;
};

/// An analysis: the conditions that hold on every path to an instruction.
class PathConditions {
public:
  explicit PathConditions(const Function& function);

  /// Empty if every path to the instruction with this index contradicts itself.
  [[nodiscard]] std::optional<Conditions> before(unsigned index) const;

private:
  const Function& function;
  std::vector<std::optional<Conditions>> atStart; ///< By block.
};

} // namespace gcnregs::analysis
