#pragma once

#include "model/kernel.h"

namespace gcnregs::input {

constexpr size_t kDescriptorSize = 64;
constexpr size_t kDescriptorEntryField = 16;

/// Fills in the wave size and the descriptor of a kernel whose target is set, from the 64 bytes
/// of a code object v3 or later.
void readKernelDescriptor(Bytes bytes, Kernel& kernel);

} // namespace gcnregs::input
