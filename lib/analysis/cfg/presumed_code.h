#pragma once

// Finds presumed code: instructions that no known edge reaches, but on which a jump or call with an
// unknown target may land.

#include "analysis/cfg/program.h"

namespace gcnregs::analysis {

/// Returns the offsets at which code starts that lies in one of `symbols` but outside `covered`. An
/// unknown jump may land at those offsets. `covered` has to be sorted by offset.
std::vector<Offset> findSkippedCode(Program& program,
                                    std::span<const FunctionSymbol* const> symbols,
                                    std::span<const Instructions> covered);

/// Returns the starts of the presumed blocks that surely belong to the function. Any other presumed
/// block may instead be an unrelated function whose label is not a symbol.
std::vector<Offset> presumedStartsBeyondDoubt(const Function& function);

} // namespace gcnregs::analysis
