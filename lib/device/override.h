#pragma once

// HSA_OVERRIDE_GFX_VERSION makes ROCm treat a GPU as another processor, and load the code that was
// built for that processor.

#include "gcnregs/device/target.h"

namespace gcnregs {

constexpr std::string_view kOverrideVariable = "HSA_OVERRIDE_GFX_VERSION";

/// Returns the target that ROCm assumes when `device` is overridden as the processor `other`.
/// Returns nothing if `other` is the device's own processor, or if their instruction sets differ.
std::optional<Target> overriddenAs(const Target& device, const Processor& other);

/// Returns the value of HSA_OVERRIDE_GFX_VERSION for a processor, such as "9.0.12" for gfx90c.
std::string overrideValueOf(const Processor& processor);

} // namespace gcnregs
