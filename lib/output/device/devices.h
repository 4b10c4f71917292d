#pragma once

#include "gcnregs/device.h"
#include "output/device/record.h"

namespace gcnregs::output {

Record recordOf(const Device& device, double gpuCount = 1);

/// The same keys as for a device, with the values that all of its processors share.
Record recordOf(Architecture architecture);

Record recordOf(const Limits& limits);

} // namespace gcnregs::output
