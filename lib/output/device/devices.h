#pragma once

#include "gcnregs/device.h"
#include "output/device/record.h"

namespace gcnregs::output {

Record recordOf(const Device& device, double gpuCount = 1);

/// Describes an architecture with the same keys as a device. A key has a value only if all of the
/// architecture's processors agree on it.
Record recordOf(Architecture architecture);

Record recordOf(const Limits& limits);

} // namespace gcnregs::output
