#pragma once

// Registers in the words of the source.

#include "rules/rule.h"

namespace gcnregs::rules {

/// "v_tile+2" for a register that lies 2 past the name's.
std::string relativeName(const Name& name, isa::Registers registers);

/// "v[v_tile+2] (v10)".
std::string spelledName(const Name& name, isa::Registers registers);

/// The same with the name that an instruction has for the registers, or else just "v10".
std::string spelledName(const Subject& subject, Offset instruction, isa::Registers registers);

/// The name that an instruction's text has for the registers, or `NameId::None`.
NameId nameAt(const Subject& subject, Offset instruction, isa::Registers registers);

/// The cause of the `clobbered-name` finding for two names that share a register. It is empty
/// unless both are names, and neither is a part or an alias of the other.
std::string overlapOf(const Names& names, NameId one, NameId other);

/// "v_tile is v8", at its definition.
Remark definitionOf(const Subject& subject, NameId name, isa::RegisterFile file);

/// Adds the note for `Diagnostic::registers`, if its instruction has a name for them.
void noteName(const Subject& subject, Diagnostic& diagnostic);

} // namespace gcnregs::rules
