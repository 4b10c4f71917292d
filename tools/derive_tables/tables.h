#pragma once

#include <string>

namespace gcnregs::isa {

/// The C++ text of the arrays behind isa/operand_names.h.
/// LLVM's number for it. The build fails if there is none.
unsigned opcodeNamed(std::string_view name);

std::string deriveOperandNames();
std::string deriveLlvmFlags();

namespace gcn1 {

/// The C++ text of the arrays behind isa/gcn1/table.h.
std::string deriveTable();

} // namespace gcn1
} // namespace gcnregs::isa
