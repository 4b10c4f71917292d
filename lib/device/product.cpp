// Holds the tables of the names under which GPUs are sold and rented, and expands them into one
// list of products at first use. products.tsv and shared-names.tsv in tests/data/facts have the
// source of each name, so add a new name there too.

#include "device/catalog.h"
#include "device/support.h"

#include <array>
#include <deque>
#include <string>

namespace gcnregs {
namespace {

struct ProductLine {
  std::string_view processor;
  std::string_view brand; ///< The words before each model.
  std::string_view models;
};

constexpr auto kCodeNames = std::to_array<ProductLine>({
    {"gfx600", "", "tahiti"},
    {"gfx601", "", "pitcairn,verde"},
    {"gfx602", "", "hainan,oland"},
    {"gfx700", "", "kaveri"},
    {"gfx701", "", "hawaii"},
    {"gfx703", "", "kabini,mullins"},
    {"gfx704", "", "bonaire"},
    {"gfx801", "", "carrizo,bristol ridge"},
    {"gfx802", "", "iceland,tonga,topaz"},
    {"gfx803", "", "fiji,polaris10,polaris11,polaris12,vegam,ellesmere,baffin,lexa"},
    {"gfx805", "", "tongapro"},
    {"gfx810", "", "stoney"},
    {"gfx900", "", "vega10"},
    {"gfx902", "", "raven,picasso,raven ridge"},
    {"gfx904", "", "vega12"},
    {"gfx906", "", "vega20"},
    {"gfx908", "", "arcturus"},
    {"gfx909", "", "raven2"},
    {"gfx90a", "", "aldebaran"},
    {"gfx90c", "", "renoir,green sardine,cezanne,barcelo,lucienne"},
    {"gfx942", "", "aqua vanjaram"},
    {"gfx1010", "", "navi10"},
    {"gfx1011", "", "navi12"},
    {"gfx1012", "", "navi14"},
    {"gfx1013", "", "cyan skillfish"},
    {"gfx1030", "", "sienna cichlid,navi21"},
    {"gfx1031", "", "navy flounder,navi22"},
    {"gfx1032", "", "dimgrey cavefish,navi23"},
    {"gfx1033", "", "van gogh"},
    {"gfx1034", "", "beige goby,navi24"},
    {"gfx1035", "", "yellow carp,rembrandt"},
    {"gfx1036", "", "raphael,dragon range,mendocino,granite ridge"},
    {"gfx1100", "", "navi31,plum bonito"},
    {"gfx1101", "", "navi32"},
    {"gfx1102", "", "navi33"},
    {"gfx1103", "", "phoenix,phoenix2,hawk point,phoenix1"},
    {"gfx1150", "", "strix point"},
    {"gfx1151", "", "strix halo,gorgon halo"},
    {"gfx1152", "", "krackan"},
    {"gfx1153", "", "krackan2"},
    {"gfx1200", "", "navi44"},
    {"gfx1201", "", "navi48"},
});

// The order matters: if several products of a processor end in the same words, a search for those
// words returns the first product.
constexpr auto kCards = std::to_array<ProductLine>({
    {"gfx701", "FirePro", "W8100,W9100,S9150,S9170"},
    {"gfx702", "Radeon R9", "290,290X"},
    {"gfx704", "Radeon HD", "7790,8770"},
    {"gfx704", "Radeon R7", "260,260X"},
    {"gfx802", "Radeon R9", "285,380"},
    {"gfx803", "Instinct", "MI6,MI8"},
    {"gfx803", "Radeon R9", "Nano,Fury,Fury X"},
    {"gfx803", "Radeon Pro", "Duo,450,455,460,465,555,555X,560,560X,580X,V5300X,V7300X,V7350x2"},
    {"gfx803", "Radeon RX",
     "460,470,480,550,560,570,580,590,540X,550X,560D,560X,570X,580X,590 GME,640,Vega M GH,"
     "Vega M GL"},
    {"gfx803", "FirePro", "S9300x2"},
    {"gfx803", "Radeon", "630,E9170,E9171,E9260,E9390,E9550,E9560,E9565"},
    {"gfx803", "Radeon Pro WX", "2100,3100,3200,4100,4130,4150,4170,5100,7100,Vega M GL"},
    {"gfx805", "FirePro", "S7150,W7100"},
    {"gfx900", "Instinct", "MI25,MI25x2"},
    {"gfx900", "Radeon", "Vega Frontier Edition"},
    {"gfx900", "Radeon RX", "Vega 56,Vega 64,Vega"},
    {"gfx900", "Radeon Pro WX", "8200,9100,8100"},
    {"gfx900", "Radeon Pro", "V340,SSG,V320,V340L,Vega 48,Vega 56,Vega 64X"},
    {"gfx902", "Radeon RX", "Vega 10,Vega 11"},
    {"gfx902", "Radeon",
     "Vega 3,Vega 3 Graphics,Vega 6 Graphics,Vega 8 Graphics,Vega 9 Graphics,Vega 10 Graphics,"
     "Vega 11 Graphics"},
    {"gfx904", "Radeon Pro", "Vega 16,Vega 20"},
    {"gfx906", "Instinct", "MI50,MI60"},
    {"gfx906", "Radeon", "VII"},
    {"gfx906", "Radeon Pro", "VII,Vega II,Vega II Duo"},
    {"gfx908", "Instinct", "MI100"},
    {"gfx90a", "Instinct", "MI210,MI250,MI250X,MI200"},
    {"gfx942", "Instinct", "MI300A,MI300X,MI325X,MI308X"},
    {"gfx950", "Instinct", "MI350X,MI355X,MI350P"},
    {"gfx1250", "Instinct", "MI455X"},
    {"gfx1010", "Radeon RX", "5600M,5700,5700 XT,5600 XT,5600,5700B,5700M"},
    {"gfx1010", "Radeon Pro", "W5700,5700,5700 XT,W5700X"},
    {"gfx1011", "Radeon Pro", "V520,5600M,V540"},
    {"gfx1011", "", "BC-160"},
    {"gfx1012", "Radeon Pro", "W5500,5300,5300M,5500 XT,5500M,W5300M,W5500M,W5500X"},
    {"gfx1012", "Radeon RX", "5500,5500 XT,5300,5300M,5500M"},
    {"gfx1013", "", "BC-250"},
    {"gfx1030", "Radeon PRO", "W6800,V620,W6800X,W6800X Duo,W6900X"},
    {"gfx1030", "Radeon RX", "6800,6800 XT,6900 XT,6950 XT"},
    {"gfx1031", "Radeon RX", "6700,6700 XT,6750 XT,6700M,6800M,6750 GRE,6850M XT"},
    {"gfx1032", "Radeon PRO", "W6600,W6600M"},
    {"gfx1032", "Radeon RX", "6600,6600 XT,6650 XT,6600M,6600 LE,6600S,6650M,6650M XT,6700S,6800S"},
    {"gfx1033", "", "Steam Deck,Custom GPU 0405,Custom GPU 0932"},
    {"gfx1034", "Radeon RX", "6300M,6500M,6300,6400,6450M,6500,6500 XT,6550M,6550S"},
    {"gfx1034", "Radeon PRO", "W6300,W6300M,W6400,W6500M"},
    {"gfx1035", "Radeon", "680M,660M"},
    {"gfx1036", "Radeon", "610M"},
    {"gfx1100", "Radeon PRO", "W7800,W7900,W7900D"},
    {"gfx1100", "Radeon RX", "7900 GRE,7900 XT,7900 XTX,7900M"},
    {"gfx1101", "Radeon PRO", "V710,W7700"},
    {"gfx1101", "Radeon RX", "7700 XT,7800 XT,7700"},
    {"gfx1102", "Radeon RX", "7600,7600 XT,7600M,7600M XT,7600S,7700S,7300,7400,7650 GRE"},
    {"gfx1102", "Radeon PRO", "W7500,W7600,W7400"},
    {"gfx1102", "", "Steam Machine"},
    {"gfx1103", "Radeon", "780M,740M,760M"},
    {"gfx1150", "Radeon", "890M,880M"},
    {"gfx1151", "Radeon", "8060S,8040S,8050S,8065S"},
    {"gfx1152", "Radeon", "860M"},
    {"gfx1153", "Radeon", "820M"},
    {"gfx1200", "Radeon RX", "9060,9060 XT,9050,9060 XT LP"},
    {"gfx1201", "Radeon RX", "9070,9070 GRE,9070 XT"},
    {"gfx1201", "Radeon AI PRO", "R9700,R9600,R9600D,R9700S"},
});

constexpr auto kCardsOfSeries = std::to_array<ProductLine>({
    {"gfx600", "FirePro", "W8000,W9000"},
    {"gfx600", "Radeon HD", "7870 XT,7900,7950,7970,7990,8970,8990"},
    {"gfx600", "Radeon R9", "280,280X"},
    {"gfx601", "FirePro", "M4000,W600,W4100,W5000,W7000"},
    {"gfx601", "Radeon", "E8860"},
    {"gfx601", "Radeon HD",
     "7700M,7730,7730M,7750,7770,7800M,7850,7850M,7870,7870M,7970M,8730,8740,8760,8800M,8830M,"
     "8850M,8870M,8890M,8970M"},
    {"gfx601", "Radeon R7", "250E,250X,265,370,M380,M465X"},
    {"gfx601", "Radeon R9", "255,270,270X,370,370X,M265X,M275X,M290X,M360,M370X,M375,M375X"},
    {"gfx602", "FirePro", "W2100"},
    {"gfx602", "Radeon", "520"},
    {"gfx602", "Radeon HD",
     "8500M,8530M,8550M,8570,8570A,8570M,8600,8600M,8670,8670A,8670M,8690M,8700M,8730M,8750M,"
     "8790M"},
    {"gfx602", "Radeon R5", "340,340X,430,M230,M240,M320,M330,M335,M430,M435"},
    {"gfx602", "Radeon R7", "240,340,350,350X,430,M260DX,M260X,M350,M365X,M370,M465"},
    {"gfx702", "Radeon R9", "390,390X"},
    {"gfx703", "Radeon HD",
     "8180,8200,8210,8210E,8240,8250,8280,8280E,8280G,8310E,8330,8330E,8400,8400E"},
    {"gfx704", "FirePro", "M6100,W5100,W6150M"},
    {"gfx704", "Radeon R7", "360"},
    {"gfx704", "Radeon R9", "260,360,M280X,M380,M385,M470X"},
    {"gfx802", "Radeon", "530,535,620,625"},
    {"gfx802", "Radeon R5", "M255,M315,M445,M465"},
    {"gfx802", "Radeon R7", "M360,M440,M445"},
    {"gfx802", "Radeon R9", "380X,M295X,M390X,M395,M395X"},
    {"gfx1101", "Radeon RX", "7800M"},
    {"gfx1102", "Radeon RX", "7500"},
});

// A PRO model has the same graphics as the plain model, so it is listed without "PRO".
constexpr auto kApus = std::to_array<ProductLine>({
    {"gfx902", "Ryzen",
     "3 2200G,5 2400G,3 2200GE,3 2200U,3 2300U,3 3200G,3 3200GE,3 3200U,3 3250C,3 3250U,"
     "3 3300U,3 3350U,5 2400GE,5 2500U,5 2600H,5 3350G,5 3350GE,5 3400G,5 3400GE,5 3450U,"
     "5 3500C,5 3500U,5 3550H,5 3580U,7 2700U,7 2800H,7 3700C,7 3700U,7 3750H,7 3780U,"
     "Embedded R1102G,Embedded R1305G,Embedded R1505G,Embedded R1606G,Embedded V1202B,"
     "Embedded V1605B,Embedded V1756B,Embedded V1807B"},
    {"gfx902", "Athlon",
     "200GE,200U,220GE,240GE,300GE,300U,320GE,3000G,3045B,3145B,Gold 3150C,Gold 3150G,"
     "Gold 3150GE,Gold 3150U,Silver 3050C,Silver 3050E,Silver 3050GE,Silver 3050U,"
     "Silver 3125GE"},
    {"gfx90c", "Ryzen",
     "3 4300G,5 4600G,7 4700G,3 4300GE,3 4300U,3 4350G,3 4350GE,3 4355G,3 4355GE,3 4450U,"
     "3 5125C,3 5300G,3 5300GE,3 5300U,3 5350G,3 5350GE,3 5400U,3 5425C,3 5425U,3 5450U,"
     "3 5475U,3 7330U,5 4500U,5 4600GE,5 4600H,5 4600U,5 4650G,5 4650GE,5 4650U,5 4655G,"
     "5 4655GE,5 4680U,5 5500GT,5 5500H,5 5500U,5 5560U,5 5600G,5 5600GE,5 5600GT,5 5600H,"
     "5 5600HS,5 5600U,5 5605G,5 5605GE,5 5625C,5 5625U,5 5650G,5 5650GE,5 5650U,5 5675U,"
     "5 7430U,5 7530U,7 4700GE,7 4700U,7 4750G,7 4750GE,7 4750U,7 4800H,7 4800HS,7 4800U,"
     "7 4980U,7 5700G,7 5700GE,7 5700U,7 5750G,7 5750GE,7 5800H,7 5800HS,7 5800U,7 5825C,"
     "7 5825U,7 5850U,7 5875U,7 7730U,9 4900H,9 4900HS,9 5900HS,9 5900HX,9 5980HS,9 5980HX"},
    {"gfx1035", "Ryzen",
     "3 7335U,5 6600H,5 6600HS,5 6600U,5 6650H,5 6650HS,5 6650U,5 7533HS,5 7535HS,5 7535U,"
     "7 6800H,7 6800HS,7 6800U,7 6850H,7 6850HS,7 6850U,7 6860Z,7 7735H,7 7735HS,7 7735U,"
     "7 7736U,9 6900HS,9 6900HX,9 6950H,9 6950HS,9 6980HS,9 6980HX"},
    {"gfx1036", "Athlon", "Gold 7220C,Gold 7220U,Silver 7120C,Silver 7120U"},
    {"gfx1036", "Ryzen",
     "3 7320C,3 7320U,5 7520C,5 7520U,5 7600,5 7600X,5 7600X3D,5 7645,5 7645HX,5 9600,5 9600X,"
     "7 7700,7 7700X,7 7745,7 7745HX,7 7800X3D,7 7840HX,7 8745HX,7 8840HX,7 9700X,7 9800X3D,"
     "9 7845HX,9 7900,9 7900X,9 7900X3D,9 7940HX,9 7945,9 7945HX,9 7945HX3D,9 7950X,9 7950X3D,"
     "9 8940HX,9 8945HX,9 9850HX,9 9900X,9 9900X3D,9 9950X,9 9950X3D,9 9955HX,9 9955HX3D"},
    {"gfx1103", "Ryzen",
     "3 205,3 210,3 7440U,3 8300G,3 8300GE,3 8440U,5 125,5 215,5 216,5 220,5 224,5 225,5 230,"
     "5 240,5 7540U,5 7545U,5 7640H,5 7640HS,5 7640U,5 8500G,5 8500GE,5 8540U,5 8600G,"
     "5 8600GE,5 8640HS,5 8640U,5 8645HS,7 155,7 165,7 217,7 249,7 250,7 253,7 260,7 7840H,"
     "7 7840HS,7 7840U,7 8700G,7 8700GE,7 8745H,7 8745HS,7 8840HS,7 8840U,7 8845H,7 8845HS,"
     "9 180,9 270,9 7940H,9 7940HS,9 8945HS,Z1,Z1 Extreme"},
    {"gfx1150", "Ryzen",
     "AI 7 360,AI 9 365,AI 9 465,AI 9 HX 370,AI 9 HX 375,AI 9 HX 470,AI 9 HX 475"},
    {"gfx1151", "Ryzen",
     "AI Max,AI Max 380,AI Max 385,AI Max 390,AI Max 485,AI Max 490,AI Max+ 388,AI Max+ 392,"
     "AI Max+ 395,AI Max+ 495"},
    {"gfx1152", "Ryzen", "AI 5 340,AI 7 345,AI 7 350,AI 7 450"},
    {"gfx1153", "Ryzen", "AI 5 430,AI 5 435,AI 7 445"},
});

constexpr auto kInstances = std::to_array<Product>({
    {"Standard_NV4as_v4", "gfx900", "Instinct MI25", 1.0 / 8},
    {"Standard_NV8as_v4", "gfx900", "Instinct MI25", 1.0 / 4},
    {"Standard_NV16as_v4", "gfx900", "Instinct MI25", 1.0 / 2},
    {"Standard_NV32as_v4", "gfx900", "Instinct MI25", 1},
    {"Standard_NG8ads_V620_v1", "gfx1030", "Radeon PRO V620", 1.0 / 4},
    {"Standard_NG16ads_V620_v1", "gfx1030", "Radeon PRO V620", 1.0 / 2},
    {"Standard_NG32ads_V620_v1", "gfx1030", "Radeon PRO V620", 1},
    {"Standard_NG32adms_V620_v1", "gfx1030", "Radeon PRO V620", 1},
    {"Standard_NV4ads_V710_v5", "gfx1101", "Radeon PRO V710", 1.0 / 6},
    {"Standard_NV8ads_V710_v5", "gfx1101", "Radeon PRO V710", 1.0 / 3},
    {"Standard_NV12ads_V710_v5", "gfx1101", "Radeon PRO V710", 1.0 / 2},
    {"Standard_NV24ads_V710_v5", "gfx1101", "Radeon PRO V710", 1},
    {"Standard_NV28adms_V710_v5", "gfx1101", "Radeon PRO V710", 1},
    {"Standard_ND96isr_MI300X_v5", "gfx942", "Instinct MI300X", 8},
    {"g4ad.xlarge", "gfx1011", "Radeon Pro V520", 1},
    {"g4ad.2xlarge", "gfx1011", "Radeon Pro V520", 1},
    {"g4ad.4xlarge", "gfx1011", "Radeon Pro V520", 1},
    {"g4ad.8xlarge", "gfx1011", "Radeon Pro V520", 2},
    {"g4ad.16xlarge", "gfx1011", "Radeon Pro V520", 4},
    {"BM.GPU.MI300X.8", "gfx942", "Instinct MI300X", 8},
    {"BM.GPU.MI355X.8", "gfx950", "Instinct MI355X", 8},
    // These have NVIDIA GPUs.
    {"Standard_NC6", "", "K80", 1},
    {"Standard_NC12", "", "K80", 2},
    {"Standard_NC24", "", "K80", 4},
    {"Standard_NC24r", "", "K80", 4},
    {"Standard_NV6", "", "M60", 1},
    {"Standard_NV12", "", "M60", 2},
    {"Standard_NV12s_v3", "", "M60", 1},
    {"Standard_NV24", "", "M60", 4},
    {"Standard_NV24s_v3", "", "M60", 2},
    {"Standard_NV24r", "", "M60", 0},
    {"Standard_NV48s_v3", "", "M60", 4},
    {"Standard_ND6s", "", "P40", 1},
    {"Standard_ND12s", "", "P40", 2},
    {"Standard_ND24s", "", "P40", 4},
    {"Standard_ND24rs", "", "P40", 4},
    {"Standard_NC6s_v2", "", "P100", 1},
    {"Standard_NC12s_v2", "", "P100", 2},
    {"Standard_NC24s_v2", "", "P100", 4},
    {"Standard_NC24rs_v2", "", "P100", 4},
    {"Standard_NC6s_v3", "", "V100", 1},
    {"Standard_NC12s_v3", "", "V100", 2},
    {"Standard_NC24s_v3", "", "V100", 4},
    {"Standard_NC24rs_v3", "", "V100", 4},
    {"Standard_ND40s_v3", "", "V100", 0},
    {"Standard_ND40rs_v2", "", "V100", 8},
    {"Standard_NC4as_T4_v3", "", "T4", 1},
    {"Standard_NC8as_T4_v3", "", "T4", 1},
    {"Standard_NC16as_T4_v3", "", "T4", 1},
    {"Standard_NC64as_T4_v3", "", "T4", 4},
    {"Standard_ND96asr_v4", "", "A100 40GB", 8},
    {"Standard_ND112asr_A100_v4", "", "A100 40GB", 0},
    {"Standard_ND120asr_A100_v4", "", "A100 40GB", 0},
    {"Standard_ND96amsr_A100_v4", "", "A100 80GB", 8},
    {"Standard_ND112amsr_A100_v4", "", "A100 80GB", 0},
    {"Standard_ND120amsr_A100_v4", "", "A100 80GB", 0},
    {"Standard_NC24ads_A100_v4", "", "A100 PCIE 80GB", 1},
    {"Standard_NC48ads_A100_v4", "", "A100 PCIE 80GB", 2},
    {"Standard_NC96ads_A100_v4", "", "A100 PCIE 80GB", 4},
});

constexpr auto kSharedNames = std::to_array<SharedName>({
    {"Radeon 840M", "gfx1152,gfx1153"},
    {"Radeon HD 7700", "gfx601,gfx704"},
    {"Radeon HD 7800", "gfx600,gfx601"},
    {"Radeon HD 8950", "gfx600,gfx704"},
    {"Radeon R7 250", "gfx601,gfx602"},
    {"Radeon R7 M260", "gfx602,gfx802"},
    {"Radeon R7 M265", "gfx602,gfx802"},
    {"Radeon R7 M340", "gfx602,gfx802"},
    {"Radeon R9 M270X", "gfx601,gfx704"},
    {"Radeon Vega 6", "gfx902,gfx90c"},
    {"Radeon Vega 8", "gfx902,gfx90c"},
    {"Ryzen AI 5 330", "gfx1152,gfx1153"},
    {"Ryzen AI 5 440", "gfx1152,gfx1153"},
    {"Strix", "gfx1150,gfx1151"},
    {"Krackan Point", "gfx1152,gfx1153"},
    {"Gorgon Point", "gfx1150,gfx1152,gfx1153"},
    {"Radeon R9 200", "gfx600,gfx601,gfx702,gfx802"},
    {"Radeon R7 200", "gfx602,gfx704"},
});

struct Catalog {
  /// The products hold views of these names, and a deque does not move its elements as it grows.
  std::deque<std::string> names;
  std::vector<Product> products;
  std::vector<ProductKind> kinds;

  Catalog() {
    add(kCodeNames, ProductKind::CodeName);
    add(kCards, ProductKind::Card);
    add(kCardsOfSeries, ProductKind::CardOfSeries);
    add(kApus, ProductKind::Apu);
    products.insert(products.end(), kInstances.begin(), kInstances.end());
    kinds.resize(products.size(), ProductKind::Instance);
  }

  void add(std::span<const ProductLine> lines, ProductKind kind) {
    for (const ProductLine& line : lines) {
      for (const std::string_view model : split(line.models, ',')) {
        names.emplace_back(line.brand).append(line.brand.empty() ? "" : " ").append(model);
        products.push_back({names.back(), line.processor});
        kinds.push_back(kind);
      }
    }
  }
};

const Catalog& catalog() {
  static const Catalog instance;
  return instance;
}

} // namespace

std::span<const Product> products() { return catalog().products; }

ProductKind kindOf(const Product& product) { return catalog().kinds[&product - products().data()]; }

std::span<const SharedName> sharedNames() { return kSharedNames; }

} // namespace gcnregs
