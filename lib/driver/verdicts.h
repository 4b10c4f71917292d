#pragma once

#include "driver/job.h"

namespace gcnregs::driver {

/// Gives the input a verdict for each device, if there are several, and then keeps a finding that
/// several targets share only once.
void judgeByDevice(const Input& input, Outcome& outcome);

} // namespace gcnregs::driver
