#pragma once

// Finds the instructions of a function that break a row of isa/lone_hazards.h.

#include "analysis/cfg/function.h"
#include "isa/lone_hazards.h"

namespace gcnregs::analysis {

struct LoneHazard {
  const isa::LoneHazardRow* row = nullptr;
  Site site;
};

/// `rows` has a bit for each row of the table to look for. `allocatedVgprs` is 0 if it is not
/// known.
std::vector<LoneHazard> findLoneHazards(const Function& function, std::uint32_t rows,
                                        const Target& target, unsigned allocatedVgprs);

} // namespace gcnregs::analysis
