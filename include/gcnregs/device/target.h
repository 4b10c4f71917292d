#pragma once

#include "gcnregs/device/processor.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gcnregs {

/// A feature's place in a target id: absent, `+` or `-`.
enum class Setting : std::uint8_t { Any, On, Off };

/// What code is built for: a processor, and the modes that the code requires.
struct Target {
  const Processor* processor = nullptr;
  Setting sramecc = Setting::Any;
  Setting xnack = Setting::Any;

  /// "gfx90a:sramecc+:xnack-".
  [[nodiscard]] std::string id() const;

  /// Whether code for this target may find XNACK on.
  [[nodiscard]] bool mayUseXnack() const {
    return processor->xnack != Support::No && xnack != Setting::Off;
  }

  bool operator==(const Target&) const = default;
};

/// What a device name stands for.
struct Device {
  std::string_view name; ///< CLRX's name if it has one ("Spectre"), else the processor's.
  Target target;

  [[nodiscard]] Architecture architecture() const { return target.processor->architecture; }
};

/// Looks up a processor, chip or code name, in any letter case.
std::optional<Device> findDevice(std::string_view name);

/// As `findDevice`, and the name may carry features: "gfx90a:sramecc+:xnack-".
/// Throws `Error`: "Unknown GPU device type", or what is wrong with a feature.
Device resolveDevice(std::string_view name);

/// Every name that `findDevice` accepts.
std::vector<std::string_view> deviceNames();

/// Whether code built for `code` loads on `device`. A setting of `Any` matches both modes.
bool runsOn(const Target& code, const Target& device);

} // namespace gcnregs
