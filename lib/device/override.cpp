// Models HSA_OVERRIDE_GFX_VERSION. A device can be overridden as another processor if both belong
// to the same generic target and encode LDS sizes alike.

#include "device/override.h"

#include "support/format.h"

#include <cassert>

namespace gcnregs {

// The processors of a generic target share their encodings (AMDGPUUsage, "Generic Processors").
// CDNA3 and CDNA4 do too, but the same 8-bit float instructions take other formats on them, and
// their descriptors count LDS in other units.
std::optional<Target> overriddenAs(const Target& device, const Processor& other) {
  const Processor& real = *device.processor;
  if (&other == &real || real.genericTarget.empty() || other.genericTarget != real.genericTarget ||
      other.ldsEncodingGranule != real.ldsEncodingGranule)
    return std::nullopt;
  // The override does not change the XNACK and SRAM ECC modes of the real hardware.
  auto settingOf = [&](Support Hardware::* mode, Setting own) {
    if (other.*mode != Support::Selectable)
      return Setting::Any;
    return real.*mode == Support::No ? Setting::Off : own;
  };
  return Target{&other, settingOf(&Hardware::sramecc, device.sramecc),
                settingOf(&Hardware::xnack, device.xnack)};
}

std::string overrideValueOf(const Processor& processor) {
  assert(!processor.isGeneric());
  const std::string_view name = processor.name;
  return formatted("{}.{}.{}", processor.generation, name[name.size() - 2],
                   std::stoi(std::string(1, name.back()), nullptr, 16));
}

} // namespace gcnregs
