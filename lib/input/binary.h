#pragma once

// The formats that hold machine code for one target: code objects, Catalyst and AMDCL2.

#include "input/format.h"
#include "input/module.h"

#include <memory>

namespace gcnregs::input {

/// Returns the targets that the binary may be for, the likeliest first. The list is empty if the
/// binary names no target.
std::vector<Target> targetsOf(Format format, Bytes bytes);

/// Reads a binary into a module that refers to `bytes`. `waveSize` applies to code that states no
/// wave size, and 0 selects the processor's default.
std::unique_ptr<Module> readBinary(Format format, Bytes bytes, const Target& target,
                                   unsigned waveSize);

/// Returns the symbol names of the binary's kernels. This usually reads less than `readBinary`.
std::vector<std::string> kernelNamesOf(Format format, Bytes bytes, const Target& target);

} // namespace gcnregs::input
