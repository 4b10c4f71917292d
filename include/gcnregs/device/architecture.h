#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace gcnregs {

/// A group of related processors. The groups up to GCN1.5.1, which is first-generation RDNA, are
/// those of the CLRX assembler.
enum class Architecture : std::uint8_t {
  Gcn10,
  Gcn11,
  Gcn12,
  Gcn14,
  Gcn141,
  Gcn15,
  Gcn151,
  Cdna1,
  Cdna2,
  Cdna3,
  Cdna4,
  Rdna1,
  Rdna2,
  Rdna3,
  Rdna35,
  Rdna4,
  Gfx125,
  Gfx117,
  Gfx13,
};

/// Returns the architecture's name, such as "GCN1.4.1" or "CDNA3".
std::string_view nameOf(Architecture architecture);

/// Looks up an architecture by a name such as "GCN1.2", "gfx8", "VI" or "rdna3". Letter case does
/// not matter. The result is empty if the name is unknown.
std::optional<Architecture> findArchitecture(std::string_view written);

/// Like `findArchitecture`, but throws `Error` ("Unknown GPU architecture") for an unknown name.
Architecture resolveArchitecture(std::string_view name);

/// Every name that `findArchitecture` accepts.
std::vector<std::string_view> architectureNames();

} // namespace gcnregs
