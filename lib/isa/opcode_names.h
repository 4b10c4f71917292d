#pragma once

// The facts about opcodes that LLVM's tables lack, by the opcodes' names.

#include "isa/opcode.h"

#include <span>
#include <string>
#include <variant>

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
/// Whether any of several patterns, which are separated by blanks, matches.
bool matchesAnyPattern(std::string_view stem, std::string_view patterns);

/// Adds the facts of all rows that have a pattern for `stem`.
void addFactsByName(Opcode& opcode, std::string_view stem);

} // namespace gcnregs::isa
