#pragma once

#include "driver/job.h"

namespace gcnregs::driver {

/// If several devices were requested, gives the input a verdict for each. Then merges the findings
/// that a source has for several targets, so that each is reported once.
void judgeByDevice(const Input& input, Outcome& outcome);

} // namespace gcnregs::driver
