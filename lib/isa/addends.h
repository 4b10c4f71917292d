#pragma once

// Tells which of an instruction's sources go into its result unchanged, as a copy or as a part of a
// sum. That is how code hands a pointer on.

#include "isa/instruction.h"

#include <llvm/ADT/SmallVector.h>

namespace gcnregs::isa {

/// The single registers that are copied or added into `written`, which is one register of the
/// instruction's results.
llvm::SmallVector<Registers, 3> addendsOf(const Instruction& instruction, Registers written);

} // namespace gcnregs::isa
