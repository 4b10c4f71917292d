// Splits a target string at its hyphens into a triple and a target id, following AMDGPUUsage,
// "Target Triples" and "Code Object V2 to V3 Target ID". From LLVM 23 on, the architecture may be
// "amdgpu" with a version, and the environment may be written as "unknown".

#include "device/triple.h"

#include "device/support.h"
#include "support/format.h"

#include <span>

namespace gcnregs {
namespace {

constexpr std::string_view kVersionedArchitecture = "amdgpu";

bool isArchitecture(std::string_view part) {
  return part == "amdgcn" ||
         (part.starts_with(kVersionedArchitecture) &&
          part.find_first_not_of("0123456789abcdef.", kVersionedArchitecture.size()) ==
              std::string_view::npos);
}

/// "amdgpu9.0a" is gfx90a, "amdgpu10.3" is gfx10-3-generic, and "amdgpu11" is gfx11-generic.
std::string processorOf(std::string_view architecture) {
  const std::vector<std::string_view> version =
      split(architecture.substr(kVersionedArchitecture.size()), '.');
  if (version.empty())
    return "";
  if (version.size() == 1)
    return formatted("gfx{}-generic", version[0]);
  return version[1].size() == 1 ? formatted("gfx{}-{}-generic", version[0], version[1])
                                : formatted("gfx{}{}", version[0], version[1]);
}

/// Converts a target id of code object v3, such as "gfx906+xnack+sram-ecc", to the form with
/// colons.
std::string withColons(std::string_view id) {
  if (id.find(':') != std::string_view::npos || id.find('+') == std::string_view::npos)
    return std::string(id);
  return formatted("{}{}{}", id.substr(0, id.find('+')),
                   id.find("+sram") != std::string_view::npos ? ":sramecc+" : "",
                   id.find("+xnack") != std::string_view::npos ? ":xnack+" : "");
}

} // namespace

std::optional<TargetTriple> parseTargetTriple(std::string_view text) {
  const std::vector<std::string_view> all = split(text, '-');
  const std::span parts = std::span(all).subspan(all.empty() || isArchitecture(all[0]) ? 0 : 1);
  if (parts.size() < 3 || !isArchitecture(parts[0]))
    return std::nullopt;
  // Old bundles leave the environment out altogether.
  const size_t first = parts.size() > 3 && parts[3].starts_with("gfx") ? 3 : 4;
  const std::string_view id =
      first < parts.size() ? text.substr(parts[first].data() - text.data()) : "";
  return TargetTriple{parts[2], id.empty() ? processorOf(parts[0]) : withColons(id)};
}

} // namespace gcnregs
