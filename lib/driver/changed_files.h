#pragma once

#include <string>
#include <vector>

namespace gcnregs::driver {

/// The files to check after `changed` were edited. An included file may not assemble alone, so it
/// is replaced by the sources in or below the working folder that include it. Assembly for a CPU is
/// left out if only an `.include` directive made it look like AMD GPU code.
std::vector<std::string> filesAffectedBy(const std::vector<std::string>& changed);

} // namespace gcnregs::driver
