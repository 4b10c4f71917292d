#pragma once

#include <string>

namespace gcnregs::isa {

/// The C++ text of the arrays behind isa/operand_names.h.
std::string deriveOperandNames();

namespace gcn1 {

/// The C++ text of the arrays behind isa/gcn1/table.h.
std::string deriveTable();

} // namespace gcn1
} // namespace gcnregs::isa
