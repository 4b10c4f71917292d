#pragma once

#include "annotate/terms.h"
#include "model/annotation.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace gcnregs::annotate {

/// A new value for one definition of a symbol.
struct Redefinition {
  NameId name = NameId::None;
  std::int64_t value = 0;
};

/// Assembles the source with new values for some symbols, and returns the code. Returns null if the
/// source then does not assemble, or differs in more than its code and its register counts.
using Reassembler = llvm::function_ref<std::shared_ptr<const Code>(std::span<const Redefinition>)>;

/// Adds to `headroom` the moves that bring the registers of `file` below `limit`, and lists what
/// stays above the limit as obstacles. Each move has been verified by assembling the source again.
void moveNamesBelow(const Kernel& kernel, const Analysis& analysis, const FunctionLiveness& body,
                    isa::RegisterFile file, unsigned limit, Reassembler reassemble,
                    Headroom& headroom);

} // namespace gcnregs::annotate
