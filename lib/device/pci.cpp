// Maps PCI device ids, and the chip names that only lspci uses, to processors through two tables.
// tests/data/facts/pci-ids.tsv has the source of each id.

#include "device/catalog.h"
#include "device/support.h"

#include <array>

namespace gcnregs {
namespace {

struct PciRow {
  std::string_view processor;
  std::string_view names;
};

// Hawaii and the FirePro Tongas are left out: AMD's tools have them as gfx701 and gfx802, and LLVM
// has some of their products as gfx702 and gfx805. AMD's own tables disagree on 73a8.
constexpr auto kDeviceIds = std::to_array<PciRow>({
    {"gfx600", "6780,6784,6788,678a,6798,6799,679a,679b,679e,679f"},
    {"gfx601",
     "6800,6801,6806,6808,6809,6810,6811,6816,6817,6818,6819,6820,6821,6822,6823,6825,6826,6827,"
     "6828,6829,682b,682c,682d,682f,6830,6831,6835,6837,683d,683f,684c"},
    {"gfx602",
     "6600,6601,6604,6605,6606,6607,6608,6609,6610,6611,6613,6617,6631,6660,6663,6664,6665,6666,"
     "6667,666f"},
    {"gfx700",
     "1304,1305,1306,1307,1309,130a,130b,130c,130d,130e,130f,1310,1311,1312,1313,1315,1316,1317,"
     "1318,131b,131c,131d"},
    {"gfx703",
     "9830,9831,9832,9833,9834,9835,9836,9837,9838,9839,983d,9850,9851,9852,9853,9854,9855,9856,"
     "9857,9858,9859,985a,985b,985c,985d,985e,985f"},
    {"gfx704", "6640,6646,6647,6649,664d,6650,6651,6658,665c,665d,665f"},
    {"gfx801", "9870,9874,9875,9876,9877"},
    {"gfx802", "6900,6901,6902,6907,6920,6921,6928,6930,6938,6939"},
    {"gfx803",
     "67c0,67c1,67c2,67c4,67c7,67c8,67c9,67ca,67cc,67cf,67d0,67d4,67d7,67df,67e0,67e1,67e3,67e7,"
     "67e8,67e9,67eb,67ef,67ff,694c,694e,694f,6980,6981,6984,6985,6986,6987,698f,6995,6997,699f,"
     "6fdf,7300,730f"},
    {"gfx810", "98e4"},
    {"gfx900", "6860,6861,6862,6863,6864,6867,6868,6869,686a,686b,686c,686d,686e,686f,687f"},
    {"gfx902", "15d8,15d9,15dd"},
    {"gfx904", "69a0,69a1,69a2,69a3,69af"},
    {"gfx906", "66a0,66a1,66a2,66a3,66a4,66a7,66af"},
    {"gfx908", "7388,738c,738e,7390"},
    {"gfx90a", "7408,740c,740f,7410"},
    {"gfx90c", "15e7,1636,1638,164c"},
    {"gfx942", "74a0,74a1,74a2,74a5,74a8,74a9,74b5,74b6,74b9,74bd"},
    {"gfx950", "75a0,75a1,75a3,75a8,75b0,75b3"},
    {"gfx1010", "7310,7312,7318,7319,731a,731b,731e,731f"},
    {"gfx1011", "7360,7362"},
    {"gfx1012", "7340,7341,7343,7347,734f"},
    {"gfx1013", "13db,13f3,13f9,13fa,13fb,13fc,13fe"},
    {"gfx1030", "73a0,73a1,73a2,73a3,73a5,73a9,73ab,73ac,73ad,73ae,73af,73bf"},
    {"gfx1031", "73c0,73c1,73c3,73ce,73da,73db,73dc,73dd,73de,73df"},
    {"gfx1032", "73e0,73e1,73e2,73e3,73e8,73e9,73ea,73eb,73ec,73ed,73ef,73ff"},
    {"gfx1033", "1435,163f"},
    {"gfx1034", "7420,7421,7422,7423,7424,743f"},
    {"gfx1035", "164d,1681"},
    {"gfx1036", "13c0,1506,164e"},
    {"gfx1100", "7448,7449,744a,744b,744c,745e"},
    {"gfx1101", "73c4,73c5,73c8,7460,7461,7470,7478,747e"},
    {"gfx1102", "73f0,7480,7481,7483,7487,7489,748b,7499,749f"},
    {"gfx1103", "15bf,15c8,164f,1900,1901"},
    {"gfx1150", "150e"},
    {"gfx1151", "1586"},
    {"gfx1152", "1114"},
    {"gfx1153", "1902"},
    {"gfx1200", "7590"},
    {"gfx1201", "7550,7551"},
    {"gfx1250", "75c1"},
});

// The chip names that pci.ids uses in addition to the code names in product.cpp. Many are everyday
// words, so they count only in a line of lspci.
constexpr auto kLspciChips = std::to_array<PciRow>({
    {"gfx600", "malta"},
    {"gfx601", "capeverde,chelsea,curacao,heathrow,neptune,trinidad,venus,wimbledon"},
    {"gfx602", "jet,mars,opal,sun"},
    {"gfx703", "temash"},
    {"gfx704", "saturn,tobago"},
    {"gfx801", "wani"},
    {"gfx802", "amethyst,meso"},
    {"gfx803", "polaris20,polaris22"},
    {"gfx1033", "sephiroth"},
    {"gfx1103", "hawkpoint1,hawkpoint2"},
});

std::string_view processorListing(std::span<const PciRow> rows, std::string_view name) {
  for (const PciRow& row : rows)
    if (listsName(row.names, name))
      return row.processor;
  return {};
}

} // namespace

std::string_view processorOfPciId(std::string_view id) { return processorListing(kDeviceIds, id); }

std::string_view processorOfLspciChip(std::string_view key) {
  return processorListing(kLspciChips, key);
}

} // namespace gcnregs
