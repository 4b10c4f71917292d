#pragma once

// Tells from a kernel's instructions which wave size they were written for.

#include "analysis/cfg/analysis.h"

namespace gcnregs::analysis {

/// A matrix instruction for which the source spells half as many result registers as a wave of 32
/// lanes writes. Such an instruction was written for 64 lanes.
std::optional<Offset> findWideMatrix(const Kernel& kernel, const Analysis& analysis);

/// An instruction that is written for the other wave size. There is none if some instruction is
/// written for the kernel's own size.
std::optional<Offset> findForeignMask(const Kernel& kernel, const Analysis& analysis);

/// Analyses a kernel. If its wave size is only a guess, and its code speaks against that guess, the
/// kernel is first given the other size.
Analysis analyzeAtRightWaveSize(Kernel& kernel, Analyzer& analyzer);

} // namespace gcnregs::analysis
