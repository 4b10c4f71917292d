#pragma once

// Follows a register back through copies and sums, to the loads and launch values that it was made
// from.

#include "analysis/cfg/function.h"

namespace gcnregs::analysis {

/// One word as a load wrote it, or as the function was entered with it.
struct BaseWord {
  const Instruction* load = nullptr; ///< Null for a value from the function's entry.
  isa::Registers reg;

  bool operator==(const BaseWord&) const = default;
};

using BaseWords = llvm::SmallVector<BaseWord, 2>;

/// The words that go into a register, as a copy or as a part of a sum, on every path to a site.
BaseWords baseWordsOf(Site site, isa::Registers reg);

/// What goes into a register on some path, as a copy, as a part of a sum, or through a mask.
struct SumSources {
  BaseWords words;
  llvm::SmallVector<const Instruction*> writes; ///< The instructions on the way.
};

SumSources sumSourcesOf(Point point, isa::Registers reg);

} // namespace gcnregs::analysis
