#pragma once

#include "gcnregs/device/target.h"

namespace gcnregs::project {

// Resolves the device names that users give in flags and in the config. An unknown name causes an
// `Error` that says what may have been meant.

bool isNative(std::string_view name);
/// Returns the GPUs that are installed. If the environment variable GCNREGS_SYSFS is set, its
/// folder is read in place of /sys.
std::vector<Target> gpusOfThisMachine();

/// Whether the name, without any target features, stands for a single device.
bool namesDevice(std::string_view name);

/// Resolves a name that must stand for a single device. `native` is accepted if all installed GPUs
/// are alike.
Device deviceNamed(std::string_view name);

/// Returns the target of a device, or all targets that a group, an architecture or `native` stands
/// for. With `expandsGeneric`, a generic target is likewise replaced by its members.
std::vector<Target> targetsNamed(std::string_view name, bool expandsGeneric);

/// The processors of a generation such as "gfx11", of a group such as "gfx110X", or of an
/// architecture. The list is empty for any other name.
std::vector<const Processor*> processorsOfGroup(std::string_view name);

/// Returns the processors for which the regular expression matches one of their names, their family
/// or one of their products.
std::vector<const Processor*> processorsMatching(const std::string& pattern);

[[noreturn]] void failUnknown(std::string_view name, bool onlyArchitectures = false);

} // namespace gcnregs::project
