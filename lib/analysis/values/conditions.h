#pragma once

// Tracks what branches and moves show about the SGPRs, so that a search can skip the paths that
// cannot run.

#include "analysis/dataflow/solver.h"

#include <llvm/ADT/SmallVector.h>

#include <memory>
#include <optional>
#include <vector>

namespace gcnregs::analysis {

/// The SGPRs about which facts are worth keeping, because a fact may decide a branch. Such an SGPR
/// is tested by two branches, or by one branch after a constant or another tested SGPR is copied to
/// it. Get the set with `Function::cached`.
struct BranchInputs : ScalarSet {
  explicit BranchInputs(const Function& function);

  /// The value of `sgpr & mask`. Generated code often computes such a value again for each branch
  /// that tests it, each time in another register.
  struct Field {
    unsigned sgpr = 0;
    std::uint32_t mask = 0;

    bool operator==(const Field&) const = default;
  };

  std::vector<Field> fields; ///< The fields about which facts are kept.
  /// True if what a branch shows about a copy also counts for the value that was copied.
  bool followsCopies = false;
};

/// A wider choice of facts than `BranchInputs`: every SGPR that a branch tests, and every field
/// that is put in such an SGPR. It rules out more paths and takes more time, so it serves to
/// confirm what a search with `BranchInputs` has found.
struct ThoroughInputs : BranchInputs {
  explicit ThoroughInputs(const Function& function);
};

/// What is known of the SGPRs on one path, or on all paths to one place. The facts serve to rule
/// out paths that cannot run. Their number is bounded, which is safe, because forgetting a fact
/// only means that fewer paths are ruled out.
class Conditions {
public:
  void transfer(const Instruction& instruction, const BranchInputs& inputs) {
    if (instruction.is(isa::Property::WritesScalar))
      execute(instruction, inputs);
  }
  /// Learns what the branch at the end of the block `from` shows when it leads to `to`. Returns
  /// false if the known facts rule that edge out.
  bool crossEdge(const Function& function, BlockId from, BlockId to, const BranchInputs& inputs);
  void forget(const ScalarSet& registers);

  /// Keeps only the facts that `other` has too. Returns true if anything was lost.
  bool intersect(const Conditions& other);
  [[nodiscard]] bool knowsNoMoreThan(const Conditions& other) const {
    // The first test is a quick one that rules out most pairs.
    return comparisons.count <= other.comparisons.count && !Conditions(*this).intersect(other);
  }

private:
  static constexpr std::uint8_t kNoSgpr = 0xff;

  /// The fact that comparing the SGPR `left` with the SGPR `right` gives one of `outcomes`. If
  /// `right` is `kNoSgpr`, `left` is compared with `constant`.
  struct Comparison {
    enum class Kind : std::uint8_t { Unsigned, Signed, Bit };

    std::uint8_t left = 0;
    std::uint8_t right = kNoSgpr;
    Kind kind = Kind::Unsigned; ///< With `Bit`, one bit of `left` is compared with 0.
    /// The possible outcomes: a bit each for less, equal and greater, as in `isa::Relation`.
    std::uint8_t outcomes = 0;
    std::uint32_t constant = 0;

    [[nodiscard]] bool isBound() const { return right == kNoSgpr && kind != Kind::Bit; }
    [[nodiscard]] bool holdsFor(std::uint32_t value) const;
    bool operator==(const Comparison&) const = default;
  };

  /// The fact that the SGPR `left` equals the SGPR `right` plus `amount`, in the lowest `bits`
  /// bits. If `right` is `kNoSgpr`, `left` equals `amount` alone.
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
  [[nodiscard]] std::optional<Comparison> boundOfOriginal(Comparison bound) const;
  void forgetFieldsOf(isa::Registers written, const BranchInputs& inputs);
  void forgetSgprs(auto isLost, std::optional<std::pair<unsigned, std::uint32_t>> step = {});

  Recent<Comparison> comparisons;
  Recent<Difference> differences;
  /// The comparison that holds if SCC is 1. Its opposite holds if SCC is 0.
  std::optional<Comparison> ifScc;
  std::optional<bool> scc;
  bool knowsFields = false; ///< False if no fact is about a field.
};

/// For each instruction of a function, the conditions that hold on every path to it. Get the result
/// with `Function::cached`.
class PathConditions {
public:
  explicit PathConditions(const Function& function);
  ~PathConditions();

  /// The conditions before the instruction with this index. The result is empty if every path to
  /// the instruction contradicts itself.
  [[nodiscard]] std::optional<Conditions> before(unsigned index);
  /// The conditions before the instruction with this index, for each route through the last few
  /// blocks that lead to it. Every path that can run satisfies one of the results. They may hold
  /// facts about the fields of `ThoroughInputs`.
  [[nodiscard]] std::vector<Conditions> beforeOnEachRoute(unsigned index);

private:
  struct Solution;

  /// The conditions at the start of a block. The function is solved only as far as that block.
  std::optional<Conditions> atStartOf(BlockId id);

  const Function& function;
  std::unique_ptr<Solution> solution;
};

} // namespace gcnregs::analysis
