#pragma once

// Spells registers for messages with the symbolic names that the source has for them.

#include "rules/rule.h"

namespace gcnregs::rules {

/// Spells the first of the registers as a name plus a distance, such as "v_tile+2" for the register
/// that lies 2 past v_tile.
std::string relativeName(const Name& name, isa::Registers registers);

/// Spells the registers as an operand that uses `name`, followed by their plain name, such as
/// "v[v_tile+2] (v10)".
std::string spelledName(const Name& name, isa::Registers registers);

/// Spells the registers with the name that the instruction's text has for them, such as
/// "v[v_tile+2] (v10)". If the text has no name for them, the result is just "v10".
std::string spelledName(const Subject& subject, Offset instruction, isa::Registers registers);

/// The name that an instruction's text has for the registers, or `NameId::None`.
NameId nameAt(const Subject& subject, Offset instruction, isa::Registers registers);

/// Returns the cause that `clobbered-name` gives to two names that share a register. It is empty if
/// either is `NameId::None`, or if both derive from one name, as a part or an alias does.
std::string overlapOf(const Names& names, NameId one, NameId other);

/// Returns a note at the definition of a name that says which register it is, such as "v_tile is
/// v8".
Remark definitionOf(const Subject& subject, NameId name, isa::RegisterFile file);

/// Adds a note at the definition of the name that the diagnostic's instruction uses for
/// `Diagnostic::registers`. Does nothing if the instruction has no name for those registers.
void noteName(const Subject& subject, Diagnostic& diagnostic);

} // namespace gcnregs::rules
