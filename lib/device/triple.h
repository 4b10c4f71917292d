#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gcnregs {

/// A target as directives, metadata and bundles spell it: a triple, and then a target id.
struct TargetTriple {
  std::string_view os;  ///< "amdhsa", "amdpal", "mesa3d", or empty.
  std::string targetId; ///< "gfx90a:xnack-". Empty if neither it nor the triple names a processor.
};

/// Reads "amdgcn-amd-amdhsa--gfx90a:xnack-" and "amdgpu11.00-amd-amdhsa-unknown-gfx1100", also
/// after the kind of a bundle's entry, such as "hipv4-". None if it is no triple of an AMD GPU.
std::optional<TargetTriple> parseTargetTriple(std::string_view text);

} // namespace gcnregs
