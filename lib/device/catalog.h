#pragma once

// The tables behind device names. names.h matches text against them.

#include "gcnregs/device/product.h"

#include <cstdint>

namespace gcnregs {

enum class ProductKind : std::uint8_t {
  CodeName,
  Card,
  /// A card whose model number recurs in other series, so that its name must include the series, as
  /// in "HD 7950".
  CardOfSeries,
  Apu,
  Instance,
};

/// Returns the kind of a product, which must be an element of `products()`.
ProductKind kindOf(const Product& product);

/// A name that several processors were sold under, or that sources disagree on.
struct SharedName {
  std::string_view name;
  std::string_view processors; ///< The names of the processors, separated by commas.
};

std::span<const SharedName> sharedNames();

/// Returns the processor that has one of AMD's PCI device ids, such as "744c". The result is empty
/// if the id is unknown.
std::string_view processorOfPciId(std::string_view id);

/// Returns the processor for a chip name that only lspci uses, such as "hawkpoint1". The result is
/// empty if the name is unknown.
std::string_view processorOfLspciChip(std::string_view key);

} // namespace gcnregs
