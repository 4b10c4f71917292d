#pragma once

#include "gcnregs/device/target.h"

#include <string>
#include <vector>

namespace gcnregs::input {

/// The directives that an `.amdhsa_kernel` block may hold for a target.
std::vector<std::string> descriptorDirectivesOf(const Target& target);

} // namespace gcnregs::input
