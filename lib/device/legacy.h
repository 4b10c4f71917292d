#pragma once

// How formats from before code object v3 name a device.

#include "gcnregs/device/target.h"

#include <optional>
#include <vector>

namespace gcnregs {

/// Returns the target for an ISA version of code object v2. For example, 9.0.1 is gfx900:xnack+.
std::optional<Target> targetOfIsaVersion(unsigned major, unsigned minor, unsigned stepping);

/// The device that the `e_machine` of a Catalyst binary names.
std::optional<Target> targetOfCatalystMachine(unsigned machine);

/// Returns every device that a value of `e_flags` in an AMDCL2 binary may stand for. There can be
/// several, because the meaning of the values changed between drivers.
std::vector<Target> targetsOfAmdcl2Code(unsigned code);

} // namespace gcnregs
