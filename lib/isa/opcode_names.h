#pragma once

// The facts about opcodes that LLVM's tables lack, by the opcodes' names.

#include "isa/opcode.h"

#include <span>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

namespace gcnregs::isa {

struct NamedFact {
  std::variant<Format, Unit, Space, Flow, Condition, Operation, Relation, WaitKind, Trait> fact;
  std::string_view patterns; ///< Whole stems, separated by blanks. A * stands for any text.
};

std::span<const NamedFact> namedFacts();

/// LLVM's name without the parts in lower case, which give the encoding and the generation:
/// "V_MOV_B32" for "V_MOV_B32_e32_gfx10".
std::string stemOf(std::string_view name);

bool matchesPattern(std::string_view stem, std::string_view pattern);
/// Finds the rows of a table whose patterns match a stem. Each opcode of a kernel is looked up, so
/// the patterns are split only once, and those without a * are hashed.
class PatternIndex {
public:
  /// Each row has `patterns`, as a `NamedFact` has. The rows must outlive the index.
  explicit PatternIndex(const auto& rows) {
    for (unsigned row = 0; row < rows.size(); ++row)
      add(rows[row].patterns, row);
  }

  /// The numbers of the rows that match, in rising order.
  [[nodiscard]] std::vector<unsigned> rowsOf(std::string_view stem) const;

private:
  struct Wildcard {
    std::string_view pattern;
    std::string_view start; ///< The text before the first *.
    std::string_view end;   ///< The text after the last *.
    unsigned row = 0;
  };

  void add(std::string_view patterns, unsigned row);

  std::unordered_multimap<std::string_view, unsigned> wholeStems;
  std::vector<Wildcard> wildcards;
};

/// Adds the facts of all rows that have a pattern for `stem`.
void addFactsByName(Opcode& opcode, std::string_view stem);

} // namespace gcnregs::isa
