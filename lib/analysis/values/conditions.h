#pragma once

// What the scalar compares and branches of a path say about its SGPRs. It serves to rule out paths
// that take the same compare both ways.

#include "analysis/dataflow/solver.h"

namespace gcnregs::analysis {

class Conditions {
public:
  void transfer(const Instruction& instruction) {
    if (instruction.is(isa::Property::WritesScalar) &&
        (count != 0 || scc || instruction.opcode().relation != isa::Relation::None))
      execute(instruction);
  }
  /// Learns from the way in which a block is left. False if that way is ruled out.
  bool follow(const Function& function, const Block& from, const Block& to);
  void forget(const Sgprs& sgprs);

  /// Keeps what both know. True if that is less than before.
  bool intersect(const Conditions& other);
  [[nodiscard]] bool knowsNoMoreThan(const Conditions& other) const;

private:
  /// An SGPR compares with another, or with a constant, in one of some ways.
  struct Fact {
    static constexpr std::uint8_t kConstant = 0xff;
    enum class Kind : std::uint8_t { Unsigned, Signed, Bit };

    std::uint8_t left = 0;
    std::uint8_t right = kConstant;
    Kind kind = Kind::Unsigned;
    std::uint8_t outcomes = 0; ///< As in `isa::Relation`.
    std::uint32_t constant = 0;

    [[nodiscard]] bool holdsFor(std::uint32_t value) const;
    bool operator==(const Fact&) const = default;
  };

  static std::optional<Fact> factOf(const Instruction& compare);
  void execute(const Instruction& instruction);
  void forgetIf(auto isLost);
  [[nodiscard]] bool allows(const Fact& fact) const;

  [[nodiscard]] std::span<const Fact> facts() const { return std::span(store).first(count); }
  [[nodiscard]] bool knows(const Fact& fact) const;
  void keepIf(auto isKept);

  std::array<Fact, 8> store = {}; ///< The oldest first.
  std::uint8_t count = 0;
  std::optional<Fact> scc; ///< What holds if SCC is 1.
};

/// An analysis: the SGPRs that more than one compare reads. Only those can rule out a path.
struct RecomparedSgprs : Sgprs {
  explicit RecomparedSgprs(const Function& function);
};

/// An analysis: the conditions that hold on every path to an instruction.
class PathConditions {
public:
  explicit PathConditions(const Function& function);

  /// Null if every path to it contradicts itself.
  [[nodiscard]] std::optional<Conditions> before(unsigned index) const;

private:
  const Function& function;
  std::vector<std::optional<Conditions>> atStart; ///< By block.
};

} // namespace gcnregs::analysis
