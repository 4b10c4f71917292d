#pragma once

#include "isa/instruction.h"

#include <string_view>

namespace gcnregs::isa {

/// The registers behind one of LLVM's register names: "VGPR4_VGPR5", "FLAT_SCR_LO_vi".
/// Constants, `null` and read-only hardware values are no registers.
Registers registersNamed(std::string_view llvmName);

} // namespace gcnregs::isa
