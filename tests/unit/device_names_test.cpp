// The expected processors are from the sources in tests/data/README.md, and lspci's names are
// from pci.ids.

#include "device/catalog.h"
#include "device/names.h"
#include "device/support.h"
#include "facts.h"
#include "gcnregs/device.h"

#include <doctest/doctest.h>

namespace gcnregs::test {
namespace {

constexpr std::string_view kNoDevice = "unknown";

std::string targetCalled(std::string_view name) {
  return findDevice(splitFeatures(name).name) ? resolveDevice(name).target.id()
                                              : std::string(kNoDevice);
}

/// Checks that all the names stand for one target id, or for `kNoDevice`.
void expectTarget(std::string_view id, std::initializer_list<std::string> names) {
  for (const std::string& name : names)
    CHECK_MESSAGE(targetCalled(name) == std::string(id), name);
}

std::string lspciLine(const std::string& device) {
  return "03:00.0 VGA compatible controller: Advanced Micro Devices, Inc. [AMD/ATI] " + device;
}

bool refusalSays(std::string_view name, std::string_view part) {
  return whyUnknown(name).find(part) != std::string::npos;
}

TEST_CASE("the products are those with a source") {
  const std::vector<Row> rows = facts("products");
  CHECK(products().size() == rows.size());
  for (const Row& row : rows) {
    INFO(row.line);
    const Product* product = findProduct(row["name"]);
    REQUIRE(product != nullptr);
    CHECK(product->name == row["name"]);
    if (row["vendor"] == "amd")
      CHECK(resolveDevice(row["name"]).target.processor->name == row["processor"]);
    if (row["kind"] == "product" || row["kind"] == "apu")
      expectTarget(row["processor"], {"Marketing Name: AMD " + row["name"]});
  }
}

TEST_CASE("every PCI id names its processor") {
  for (const Row& row : facts("pci-ids"))
    for (const std::string_view id : split(row["device_ids"], ','))
      expectTarget(row["processor"], {"1002:" + std::string(id)});
}

TEST_CASE("a name of several processors lists them") {
  const std::vector<Row> rows = facts("shared-names");
  CHECK(sharedNames().size() == rows.size());
  for (const Row& row : rows) {
    INFO(row.line);
    expectTarget(kNoDevice, {row["name"]});
    CHECK(refusalSays(row["name"], "ambiguous"));
    for (const std::string_view processor : split(row["processors"], ','))
      CHECK(refusalSays(row["name"], processor));
  }
}

TEST_CASE("a name whose candidates are one processor is not ambiguous") {
  expectTarget("gfx942", {"MI300", "MI325"});
  expectTarget("gfx1100", {"RX 7900", "7900 XTX", "rx7900xtx"});
  expectTarget("gfx90a", {"AMD Instinct MI250X / MI250"});
  expectTarget(kNoDevice, {"MI30", "MI3", "7900", "RX 7900 XTX or RX 6800", "gfx90a,gfx942"});
  // The MI300A and MI300X are both meant, so neither is reported.
  CHECK(resolveDevice("MI300").product == nullptr);
}

TEST_CASE("rocminfo, Windows, Mesa and llama.cpp describe a GPU") {
  expectTarget("gfx1151", {"AMD Radeon(TM) 8060S Graphics", "Radeon 8065S", "Radeon 8050S"});
  expectTarget("gfx803", {"Radeon(TM) RX 460 Graphics", "AMD Radeon RX 580 2048SP"});
  expectTarget("gfx942", {"AMD Instinct MI300A Accelerator", "MI308X", "AMD Instinct MI300X VF"});
  expectTarget("gfx1010", {"RX 5600", "AMD Radeon RX 5600 OEM"});
  expectTarget("gfx1100", {"  Name:     gfx1100  ", "Chip ID:  29772(0x744c)",
                           "AMD Radeon RX 7900 XTX (radeonsi, navi31, LLVM 15.0.7, DRM 3.54)"});
  expectTarget("gfx1103", {"AMD Radeon 780M Graphics", "AMD Radeon Graphics (RADV GFX1103_R1)"});
  expectTarget("gfx90c", {"AMD Radeon Graphics (RADV RENOIR)",
                          "AMD Radeon Graphics (renoir, LLVM 15.0.7, DRM 3.54, 6.5.0)"});
  expectTarget("gfx90a:sramecc+:xnack-",
               {"Device 0: AMD Instinct MI210, gfx90a:sramecc+:xnack- (0x90a), VMM: no"});
  expectTarget(kNoDevice, {"AMD Radeon Graphics", "AMD Radeon RX 7900 XTX (gfx1104)"});
}

TEST_CASE("lspci describes a GPU") {
  const std::string navi23 = lspciLine("Navi 23 [Radeon RX 6600/6600 XT/6600M]");
  expectTarget("gfx1032", {navi23, navi23 + " (rev c1)", "1002:73ff"});
  // device_info has revision DF of this id as the RX 6750 GRE 10GB, a gfx1031.
  expectTarget("gfx1031", {navi23 + " (rev df)", "03:00.0 0300: 1002:73ff (rev df)"});
  expectTarget("gfx1100", {lspciLine("Navi 31 [Radeon RX 7900 XT/7900 XTX/7900 GRE/7900M]"),
                           lspciLine("Device 744c (rev c8)"), lspciLine("Device [1002:744c]")});
  expectTarget("gfx902",
               {lspciLine("Picasso/Raven 2 [Radeon Vega Series / Radeon Vega Mobile Series]")});
  expectTarget("gfx90c", {lspciLine("Cezanne [Radeon Vega Series / Radeon Vega Mobile Series]")});
  expectTarget("gfx1150", {lspciLine("Strix [Radeon 880M / 890M]")});
  expectTarget("gfx1152", {lspciLine("Krackan [Radeon 840M / 860M Graphics]")});
  expectTarget("gfx602", {lspciLine("Mars [Radeon HD 8670A/8670M/8750M / R7 M370]")});
  expectTarget(kNoDevice,
               {lspciLine("Navi 10 XL Upstream Port of PCI Express Switch"),
                lspciLine("Navi 31 HDMI/DP Audio"), lspciLine("R200 [Radeon 9100]"),
                "Advanced Micro Devices, Inc. [AMD] Raven/Raven2 Device 24: Function 0"});
}

TEST_CASE("a PCI id needs the vendor id of AMD, unless it stands alone and has a letter") {
  expectTarget("gfx1100", {"744c", "1002:744C", "[1002:744c]", R"(PCI\VEN_1002&DEV_744C&REV_C8)"});
  expectTarget("gfx90a:xnack+", {"1002:740f:xnack+"});
  expectTarget(kNoDevice, {"10de:744c", "7550", "1002:ffff", "1002:", "1002:67b0"});
  CHECK_THROWS_AS(resolveDevice("1002:740f:xnak+"), Error);
}

TEST_CASE("a Ryzen stands for its graphics") {
  expectTarget("gfx1103", {"7840U", "Ryzen 7 PRO 7840U", "R7-7840HS", "Ryzen Z1 Extreme",
                           "AMD Ryzen 7 7840HS w/ Radeon 780M Graphics"});
  expectTarget("gfx1151", {"Ryzen AI Max+ 395", "AMD RYZEN AI MAX+ PRO 395 w/ Radeon 8060S"});
  expectTarget("gfx1153", {"AMD Ryzen AI 7 445 w/ Radeon 840M"});
  expectTarget("gfx1036", {"Ryzen 5 7600", "AMD Ryzen 9 7950X 16-Core Processor"});
  expectTarget("gfx90c", {"Ryzen 7 5700G with Radeon Vega 8 Graphics"});
  expectTarget(kNoDevice, {"Ryzen 5 5600", "Ryzen 5 5600X", "Ryzen 5 7500F", "Ryzen 7 8700F",
                           "Ryzen 7 7840U w/ Radeon 680M"});
}

TEST_CASE("triples, versions and older spellings of features name a target") {
  expectTarget("gfx90a:xnack-", {"amdgcn-amd-amdhsa--gfx90a:xnack-", "gfx90a-xnack-"});
  expectTarget("gfx11-generic", {"hipv4-amdgcn-amd-amdhsa--gfx11-generic"});
  expectTarget("gfx906:sramecc+", {"gfx906+sram-ecc"});
  expectTarget("gfx906:sramecc+:xnack+", {"amdgcn-amd-amdhsa--gfx906+xnack+sram-ecc"});
  expectTarget("gfx1030", {"10.3.0", "HSA_OVERRIDE_GFX_VERSION=10.3.0"});
  expectTarget("gfx90a", {"9.0.10", "9.0.a"});
  expectTarget(kNoDevice, {"amdgcn-amd-amdhsa", "gfx906+fast", "10.3", "10.3.9", "ROCm 6.0.2"});
}

TEST_CASE("names that look alike are told apart") {
  expectTarget("gfx802", {"Tonga PRO", lspciLine("Tonga PRO [Radeon R9 285/380]")});
  expectTarget("gfx805", {"tongapro", lspciLine("Tonga PRO GL [FirePro W7100]")});
  expectTarget("gfx942", {"Aqua Vanjaram", lspciLine("Aqua Vanjaram [Instinct MI300X]")});
  expectTarget("gfx950", {lspciLine("Aqua Vanjaram [Instinct MI350X]")});
  expectTarget("gfx900", {"Vega 10", "WX 9100"});
  expectTarget("gfx902", {"Vega 10 Graphics", "Radeon Vega 10", "Radeon RX Vega 10"});
  expectTarget("gfx1031", {"RX 6800M", "RX 6800 Mobile"});
  expectTarget("gfx1102", {"7600"});
  expectTarget("gfx1030", {"ASUS ROG Strix RX 6800 XT"});
  expectTarget("gfx803", {"ASUS Phoenix Radeon RX 550"});
  expectTarget(kNoDevice, {lspciLine("Aqua Vanjaram"), "ASUS Phoenix Radeon RX 9999", "sun",
                           "AMD Mars", "jet engine", "GeForce GTX 780M", "Radeon HD 5700",
                           "Radeon 7500", "AMD Radeon 7800M Series", "Intel(R) UHD Graphics 630"});
}

TEST_CASE("a path or a group of processors is no device") {
  expectTarget(kNoDevice, {"./MI300X", "mi300x.s", "out/mi300x", "mi300x_out", "gfx90a.co", "-", "",
                           ":", "gfx9", "gfx11", "gfx110", "navi", "vega", "RDNA 3.5", "native"});
}

TEST_CASE("a name is suggested only if it is near") {
  CHECK(refusalSays("tahitti", "nearest known name is 'tahiti'"));
  CHECK(refusalSays("gfx9000", "nearest known name is 'gfx900'"));
  CHECK(refusalSays("RX 7900 XTXX", "nearest known name is 'Radeon RX 7900 XTX'"));
  for (const char* name : {"MI309X", "RX 9080", "gfx1104", "navi3", "R5 230", "banana"})
    CHECK_MESSAGE(!refusalSays(name, "nearest"), std::string(name));
  CHECK(refusalSays("AMD Radeon Graphics", "rocminfo"));
  CHECK(refusalSays("1002:ffff", "'1002:ffff': no processor is known for this PCI id"));
  CHECK(refusalSays("GeForce RTX 4090", "not an AMD GPU"));
}

} // namespace
} // namespace gcnregs::test
