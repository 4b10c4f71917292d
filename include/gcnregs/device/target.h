#pragma once

#include "gcnregs/device/processor.h"
#include "gcnregs/device/product.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gcnregs {

/// What a target id says about a mode such as XNACK: nothing (`Any`), `+` (`On`) or `-` (`Off`).
enum class Setting : std::uint8_t { Any, On, Off };

/// What code is built for: a processor, and the modes that the code requires.
struct Target {
  const Processor* processor = nullptr;
  Setting sramecc = Setting::Any;
  Setting xnack = Setting::Any;
  /// The name of a chip, such as "Baffin", if the target was named by its chip. `operator==`
  /// ignores this field.
  std::string_view chip = {};

  /// Returns the target id, such as "gfx90a:sramecc+:xnack-".
  [[nodiscard]] std::string id() const;

  /// Whether XNACK may be on while code for this target runs.
  [[nodiscard]] bool mayUseXnack() const {
    return processor->xnack != Support::No && xnack != Setting::Off;
  }

  bool operator==(const Target& other) const {
    return processor == other.processor && sramecc == other.sramecc && xnack == other.xnack;
  }
};

/// What a device name stands for.
struct Device {
  /// CLRX's name for the device, such as "Spectre". If CLRX has no name for it, this is the
  /// processor's name.
  std::string_view name;
  Target target;
  /// The product or cloud instance that was named. It is null for any other kind of name.
  const Product* product = nullptr;

  [[nodiscard]] Architecture architecture() const { return target.processor->architecture; }
};

/// Looks up a device by the name of a processor, a chip, a product or a cloud instance, or by a
/// code name. Letter case, spaces, hyphens, underscores and the words AMD, Radeon and Instinct do
/// not matter. A product's name may be cut to its last words, or may lack its last letters
/// ("MI300"), if all products that fit have the same processor. The name may also be a target
/// triple, a version ("10.3.0"), a PCI id ("1002:744c" or "744c"), or the text that rocminfo,
/// lspci, Mesa or Windows prints about a GPU. The result is empty if the name is unknown.
std::optional<Device> findDevice(std::string_view name);

/// Like `findDevice`, but the name may carry features, as in "gfx90a:sramecc+:xnack-". Throws
/// `Error` if the name is unknown ("Unknown GPU device type"), if it names a cloud instance with
/// NVIDIA GPUs, or if a feature is not valid.
Device resolveDevice(std::string_view name);

/// The names of all processors, chips and products that `findDevice` accepts.
std::vector<std::string_view> deviceNames();

/// The chip and code names of a processor, in lower case.
std::vector<std::string> otherNamesOf(const Processor& processor);

/// Looks up a product by its name, or by the last words of its name. Cloud instances with NVIDIA
/// GPUs are found too. Returns null if the name is unknown.
const Product* findProduct(std::string_view name);

/// The products that a part of a name, such as "MI300", may stand for.
std::vector<const Product*> productsLike(std::string_view name);

/// The version of generic code that LLVM 22 writes.
constexpr unsigned kGenericVersion = 1;

/// Returns the reason why code that was built for the target `code` does not load on `device`. The
/// result is empty if the code does load. `Setting::Any` matches both `On` and `Off`.
/// `genericVersion` is the version of generic code that the code object's header gives.
std::optional<std::string> obstacleTo(const Target& code, const Target& device,
                                      unsigned genericVersion = kGenericVersion);

/// Whether code that was built for the target `code` loads on `device`.
bool runsOn(const Target& code, const Target& device);

} // namespace gcnregs
