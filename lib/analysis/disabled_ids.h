#pragma once

#include "analysis/unset_values.h"

namespace gcnregs::analysis {

/// The first read of a workgroup id in ttmp that the descriptor does not enable.
std::optional<UnsetRead> findDisabledId(const Kernel& kernel, const FlowGraph& graph);

} // namespace gcnregs::analysis
