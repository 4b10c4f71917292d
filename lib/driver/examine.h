#pragma once

#include "driver/clean_kernels.h"
#include "driver/job.h"
#include "driver/selection.h"
#include "input/module.h"
#include "input/skipped_comments.h"

namespace gcnregs::driver {

/// Analyses a module's kernels, runs the rules on them, and locates the faults that the rules find.
/// The caller has to fill in the names of the file and of the container member. A copy of one of
/// `cleanKernels` is not analysed again.
Outcome examine(input::Module& module, const Input& input, const Selection& selection,
                isa::DecoderPool& decoders, const input::SkippedComments& skippedComments = {},
                CleanKernels* cleanKernels = nullptr);

} // namespace gcnregs::driver
