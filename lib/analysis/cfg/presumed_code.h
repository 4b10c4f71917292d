#pragma once

#include "analysis/cfg/program.h"

namespace gcnregs::analysis {

/// Where code starts that lies in one of `symbols` but in none of `covered`, which are in order.
/// An unknown jump may land there.
std::vector<Offset> findSkippedCode(Program& program,
                                    std::span<const FunctionSymbol* const> symbols,
                                    std::span<const Instructions> covered);

/// Those of a function's presumed starts that belong to it beyond doubt. The others may as well be
/// an unrelated function whose label is no symbol.
std::vector<Offset> presumedStartsBeyondDoubt(const Function& function);

} // namespace gcnregs::analysis
