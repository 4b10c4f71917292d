#pragma once

// How formats from before code object v3 name a device.

#include "gcnregs/device/target.h"

#include <optional>
#include <vector>

namespace gcnregs {

/// The target behind the version of code object v2, such as 9.0.1 for gfx900:xnack+.
std::optional<Target> targetOfIsaVersion(unsigned major, unsigned minor, unsigned stepping);

/// The device that the `e_machine` of a Catalyst binary names.
std::optional<Target> targetOfCatalystMachine(unsigned machine);

/// The devices that the `e_flags` of an AMDCL2 binary has named, in one driver or another.
std::vector<Target> targetsOfAmdcl2Code(unsigned code);

} // namespace gcnregs
