#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gcnregs {

/// A target as directives, metadata and bundles spell it: a triple, and then a target id.
struct TargetTriple {
  std::string_view os; ///< "amdhsa", "amdpal", "mesa3d", or empty.
  /// A target id such as "gfx90a:xnack-". It is empty if the text names no processor, either after
  /// the triple or in the triple's architecture.
  std::string targetId;
};

/// Parses a text such as "amdgcn-amd-amdhsa--gfx90a:xnack-" or
/// "amdgpu11.00-amd-amdhsa-unknown-gfx1100". The kind of a bundle's entry, such as "hipv4-", may
/// come first. Returns nothing if the text is not the triple of an AMD GPU.
std::optional<TargetTriple> parseTargetTriple(std::string_view text);

} // namespace gcnregs
