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

/// Gives the code that the source assembles to with new values for some symbols. It gives null if
/// the source then does not assemble, or differs in more than its code and its counts of registers.
using Reassembler = llvm::function_ref<std::shared_ptr<const Code>(std::span<const Redefinition>)>;

/// Adds the moves that bring the registers of `file` below `limit`, and what is left above it. Each
/// move has been tried on the source.
void moveNamesBelow(const Kernel& kernel, const Analysis& analysis, const FunctionLiveness& body,
                    isa::RegisterFile file, unsigned limit, Reassembler reassemble,
                    Headroom& headroom);

} // namespace gcnregs::annotate
