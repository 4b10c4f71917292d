#pragma once

#include "gcnregs/device/target.h"

namespace gcnregs::project {

// Device names as users give them, in flags and in the config. All throw an `Error` that says what
// may have been meant.

bool isNative(std::string_view name);
/// The GPUs of this machine. GCNREGS_SYSFS stands in for /sys.
std::vector<Target> gpusOfThisMachine();

/// Whether the name, less any features, is that of one device.
bool namesDevice(std::string_view name);

/// One device. `native` will do if all of the machine's GPUs are alike.
Device deviceNamed(std::string_view name);

/// A device, or all that an architecture or `native` stands for. With `expandsGeneric`, so for a
/// generic target.
std::vector<Target> targetsNamed(std::string_view name, bool expandsGeneric);

/// The processors of a generation such as "gfx11", of a group such as "gfx110X", or of an
/// architecture. The list is empty for any other name.
std::vector<const Processor*> processorsOfGroup(std::string_view name);

/// The processors that have a name or a family which matches.
std::vector<const Processor*> processorsMatching(const std::string& pattern);

[[noreturn]] void failUnknown(std::string_view name, bool onlyArchitectures = false);

} // namespace gcnregs::project
