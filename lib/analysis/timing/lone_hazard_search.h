#pragma once

// Finds the instructions of a function that break a row of isa/lone_hazards.h.

#include "analysis/cfg/analysis.h"
#include "isa/lone_hazards.h"

#include <llvm/ADT/DenseMap.h>

namespace gcnregs::analysis {

struct LoneHazard {
  const isa::LoneHazardRow* row = nullptr;
  Site site;
};

/// For each callee of a kernel, the most tensor operations that may be in flight when it is called.
/// A function that is entered with none may be missing.
llvm::DenseMap<const Function*, unsigned> tensorsAtEntriesOf(const Analysis& analysis);

/// `rows` has a bit for each row of the table to look for. `allocatedVgprs` is 0 if it is not
/// known. `tensorsAtEntry` is the function's value in `tensorsAtEntriesOf`.
std::vector<LoneHazard> findLoneHazards(const Function& function, std::uint32_t rows,
                                        const Target& target, unsigned allocatedVgprs,
                                        unsigned tensorsAtEntry);

} // namespace gcnregs::analysis
