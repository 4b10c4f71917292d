#pragma once

#include <span>
#include <string_view>

namespace gcnregs {

/// A name under which a GPU is known, sold or rented.
struct Product {
  std::string_view name;
  /// The processor's name. It is empty for a cloud instance with NVIDIA GPUs.
  std::string_view processor;
  std::string_view gpuModel = {}; ///< For a cloud instance, the model of its GPUs.
  /// The number of GPUs. It may be a fraction, and it is 0 if no source states the number.
  double gpuCount = 1;
};

std::span<const Product> products();

} // namespace gcnregs
