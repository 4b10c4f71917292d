#pragma once

#include <span>
#include <string_view>

namespace gcnregs {

/// A name under which a GPU is known, sold or rented.
struct Product {
  std::string_view name;
  std::string_view processor;     ///< Empty for an instance with NVIDIA GPUs.
  std::string_view gpuModel = {}; ///< Set for a cloud instance.
  double gpuCount = 1;            ///< It may be a fraction; 0 if no source states it.
};

std::span<const Product> products();

} // namespace gcnregs
