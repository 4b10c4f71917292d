#pragma once

#include "isa/disassembler.h"

namespace gcnregs::isa::gcn1 {

/// What LLVM's disassembler would give for gfx6 or gfx7, if it had tables for them.
std::optional<MachineInstruction> decode(const Hardware& hardware, const Words& words);

} // namespace gcnregs::isa::gcn1
