#pragma once

#include <string>

namespace gcnregs::isa {

/// LLVM's number for the opcode of this name. The build fails if there is none.
unsigned opcodeNamed(std::string_view name);

// Each of these functions returns the C++ text of one table that lib/isa includes.
std::string deriveOperandNames();
std::string deriveLlvmFlags();
std::string derivePseudoOpcodes();

namespace gcn1 {

/// The C++ text of the arrays behind isa/gcn1/table.h.
std::string deriveTable();

} // namespace gcn1
} // namespace gcnregs::isa
