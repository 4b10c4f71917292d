// Converts between architectures and their names. One table gives each architecture's name and
// aliases, and a lookup ignores letter case and spaces.

#include "gcnregs/device/architecture.h"

#include "device/support.h"
#include "gcnregs/error.h"

#include <array>

namespace gcnregs {
namespace {

struct Row {
  Architecture architecture;
  std::string_view name;
  std::string_view aliases;
};

// Names and aliases up to GCN1.5.1 are those of CLRX 0.1.9 (utils/GPUId.cpp).
constexpr auto kRows = std::to_array<Row>({
    {Architecture::Gcn10, "GCN1.0", "gfx6,si"},
    {Architecture::Gcn11, "GCN1.1", "gfx7,ci"},
    {Architecture::Gcn12, "GCN1.2", "gfx8,vi"},
    {Architecture::Gcn14, "GCN1.4", "gfx9,vega"},
    {Architecture::Gcn141, "GCN1.4.1", "gfx906,vega20"},
    {Architecture::Gcn15, "GCN1.5", "gfx10,navi"},
    {Architecture::Gcn151, "GCN1.5.1", "gfx1011,navidl"},
    {Architecture::Cdna1, "CDNA1", "cdna"},
    {Architecture::Cdna2, "CDNA2", ""},
    {Architecture::Cdna3, "CDNA3", ""},
    {Architecture::Cdna4, "CDNA4", ""},
    {Architecture::Rdna1, "RDNA1", "rdna"},
    {Architecture::Rdna2, "RDNA2", ""},
    {Architecture::Rdna3, "RDNA3", ""},
    {Architecture::Rdna35, "RDNA3.5", ""},
    {Architecture::Gfx117, "GFX11.7", ""},
    {Architecture::Rdna4, "RDNA4", ""},
    {Architecture::Gfx125, "GFX12.5", "cdna5"},
    {Architecture::Gfx13, "GFX13", ""},
});

} // namespace

std::string_view nameOf(Architecture architecture) {
  return std::ranges::find(kRows, architecture, &Row::architecture)->name;
}

std::optional<Architecture> findArchitecture(std::string_view written) {
  std::string name(written);
  std::erase(name, ' '); // AMD writes "RDNA 3".
  for (const Row& row : kRows)
    if (sameName(row.name, name) || listsName(row.aliases, name))
      return row.architecture;
  return std::nullopt;
}

Architecture resolveArchitecture(std::string_view name) {
  if (const auto architecture = findArchitecture(name))
    return *architecture;
  throw Error("Unknown GPU architecture");
}

std::vector<std::string_view> architectureNames() {
  std::vector<std::string_view> names;
  for (const Row& row : kRows) {
    names.push_back(row.name);
    std::ranges::copy(split(row.aliases, ','), std::back_inserter(names));
  }
  return names;
}

} // namespace gcnregs
