#pragma once

#include "analysis/cfg/analysis.h"
#include "model/cursor.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace gcnregs::annotate {

/// Gathers what the tables and the analyses know of one instruction. `locate` gives the place in
/// the source of another instruction.
InstructionFacts describeInstruction(analysis::Site site, const Kernel& kernel,
                                     isa::Decoder& decoder,
                                     llvm::function_ref<Location(Offset)> locate);

} // namespace gcnregs::annotate
