#pragma once

#include "gcnregs/device/target.h"

namespace gcnregs {

/// Returns the AMD GPUs of this machine, one for each GPU node in Linux's KFD topology. ROCm need
/// not be installed. Like ROCm, this function honours HSA_OVERRIDE_GFX_VERSION. It throws `Error`
/// if the machine has no AMD GPU, or has a GPU that gcnregs does not know.
std::vector<Target> nativeGpus(const std::string& sysfs = "/sys");

} // namespace gcnregs
