// The processor table. Its figures are LLVM's, taken from AMDGPUUsage, the subtarget queries and
// the compiler's output; tests/data/facts/processors.tsv holds the measurements.

#include "gcnregs/device/processor.h"

#include "device/support.h"

#include <array>

namespace gcnregs {
namespace {

/// Returns a copy of an earlier design with `change` applied, so that each design below states only
/// its differences.
template <typename Change>
constexpr Hardware derive(Hardware hardware, Change change) {
  change(hardware);
  return hardware;
}

constexpr Hardware kGfx6 = {
    .generation = 6,
    .addressableSgprs = 104,
    .totalSgprs = 512,
    .sgprAllocationGranule = 8,
    .maxUserSgprs = 16,
    .addressableVgprs = 256,
    .wave64 = {256, 4, 4},
    .wave32 = {},
    .maxWavesPerSimd = 10,
    .maxWorkgroupSize = 1024,
    .maxLdsPerWorkgroup = 32768,
    .ldsPoolBytes = 65536, // https://github.com/llvm/llvm-project/pull/223185
    .ldsEncodingGranule = 256,
    .maxScratchPerWave = 1024 * ((1 << 13) - 1), // GCNSubtarget::getMaxWaveScratchSize
    .ldsAllocationGranule = 256,
};
constexpr Hardware kGfx7 = derive(kGfx6, [](Hardware& h) {
  h.generation = 7;
  h.hazardFamily = HazardFamily::Gfx7;
  h.maxLdsPerWorkgroup = 65536;
  h.ldsEncodingGranule = h.ldsAllocationGranule = 512;
});
constexpr Hardware kGfx8 = derive(kGfx7, [](Hardware& h) {
  h.generation = 8;
  h.hazardFamily = HazardFamily::Gfx8;
  h.addressableSgprs = 102;
  h.totalSgprs = 800;
  h.sgprAllocationGranule = 16;
});
constexpr Hardware kGfx8Apu = derive(kGfx8, [](Hardware& h) { h.xnack = Support::Selectable; });
constexpr Hardware kTonga = derive(kGfx8, [](Hardware& h) {
  h.addressableSgprs = 96;
  h.sgprInitBug = true;
});
constexpr Hardware kGfx9 = derive(kGfx8Apu, [](Hardware& h) {
  h.generation = 9;
  h.hazardFamily = HazardFamily::Gfx9;
});
constexpr Hardware kVega20 = derive(kGfx9, [](Hardware& h) { h.sramecc = Support::Selectable; });

constexpr Hardware kCdna1 = derive(kVega20, [](Hardware& h) {
  h.hazardFamily = HazardFamily::Gfx908;
  h.agprs = 256;
});
constexpr Hardware kCdna2 = derive(kCdna1, [](Hardware& h) {
  h.hazardFamily = HazardFamily::Gfx90a;
  h.wave64 = {512, 8, 8};
  h.maxWavesPerSimd = 8;
  h.unifiedRegisterFile = h.packedWorkitemId = h.kernargPreload = h.alignedVgprTuples = true;
  h.preloadSkipsPrologue = true; // GCNSubtarget::needsKernArgPreloadProlog
});
constexpr Hardware kCdna3 = derive(kCdna2, [](Hardware& h) {
  h.hazardFamily = HazardFamily::Gfx940;
  h.ldsBanks = LdsBanks::Gfx942;
  h.architectedFlatScratch = true;
});
constexpr Hardware kCdna4 = derive(kCdna3, [](Hardware& h) {
  h.hazardFamily = HazardFamily::Gfx950;
  h.maxLdsPerWorkgroup = h.ldsPoolBytes = 163840;
  h.ldsEncodingGranule = h.ldsAllocationGranule = 1280;
  h.ldsBanks = LdsBanks::Gfx950;
});

constexpr Hardware kRdna1 = derive(kGfx9, [](Hardware& h) {
  h.generation = 10;
  h.hazardFamily = HazardFamily::Gfx1010;
  h.addressableSgprs = 106;
  h.totalSgprs = h.sgprAllocationGranule = 0;
  h.wave64 = {512, 4, 4};
  h.wave32 = {1024, 8, 8};
  h.maxWavesPerSimd = 20;
  h.ldsPoolBytes = 131072;
  h.workgroupProcessors = true;
});
constexpr Hardware kRdna2 = derive(kRdna1, [](Hardware& h) {
  h.hazardFamily = HazardFamily::Gfx1030;
  h.wave64 = {512, 8, 4};
  h.wave32 = {1024, 16, 8};
  h.maxWavesPerSimd = 16;
  h.xnack = Support::No;
  h.ldsAllocationGranule = 1024; // https://github.com/llvm/llvm-project/pull/224852
});
constexpr Hardware kRdna3 = derive(kRdna2, [](Hardware& h) {
  h.generation = 11;
  h.maxScratchPerWave = 256 * ((1 << 15) - 1);
  h.hazardFamily = HazardFamily::Gfx1100;
  h.ldsBanks = LdsBanks::Gfx1100;
  h.architectedFlatScratch = h.packedWorkitemId = h.wmma = true;
});
constexpr Hardware kRdna3Large = derive(kRdna3, [](Hardware& h) {
  h.wave64 = {768, 12, 4};
  h.wave32 = {1536, 24, 8};
});
constexpr Hardware kRdna4 = derive(kRdna3Large, [](Hardware& h) {
  h.generation = 12;
  h.maxScratchPerWave = 256 * ((1 << 18) - 1);
  h.hazardFamily = HazardFamily::Gfx1200;
  h.ldsBanks = LdsBanks::Gfx1201;
  h.workgroupIdInTtmp = true;
});
constexpr Hardware kGfx125 = derive(kRdna4, [](Hardware& h) {
  h.hazardFamily = HazardFamily::Gfx1250;
  h.ldsBanks = LdsBanks::Unknown;
  h.maxUserSgprs = 32;
  h.addressableVgprs = 1024;
  h.wave64 = {};
  h.wave32 = {1024, 16, 16};
  h.maxLdsPerWorkgroup = h.ldsPoolBytes = 327680;
  h.ldsEncodingGranule = h.ldsAllocationGranule = 2048;
  // Target ids such as gfx1250:sramecc+:xnack- are in use, though clang 23 takes only the first.
  h.xnack = h.sramecc = Support::Selectable;
  h.kernargPreload = h.alignedVgprTuples = true;
  h.workgroupProcessors = false;
});
// LLVM's FeatureSetregVGPRMSBFixup.
constexpr Hardware kGfx1250 = derive(kGfx125, [](Hardware& h) { h.setregBanksBug = true; });
/// LLVM's FeatureGFX125xLowestRateWMMA.
constexpr Hardware withSlowWmma(Hardware hardware) {
  hardware.slowWmma = true;
  return hardware;
}
// Generic code also runs on gfx950, whose matrix results take longer than those of gfx942.
constexpr Hardware kCdna3Generic = derive(kCdna3, [](Hardware& h) {
  h.hazardFamily = HazardFamily::Gfx950;
  h.ldsBanks = LdsBanks::Unknown;
});
constexpr Hardware kGfx13 = derive(kRdna4, [](Hardware& h) {
  h.generation = 13;
  h.hazardFamily = HazardFamily::Gfx1310;
  h.ldsBanks = LdsBanks::Unknown;
  h.maxUserSgprs = 32;
  h.wave64 = {};
});

constexpr Hardware withInit16Bug(Hardware hardware) {
  hardware.userSgprInit16Bug = true;
  return hardware;
}

/// RDNA 3.5 interlocks the results of transcendental instructions, which RDNA 3 does not.
constexpr Hardware asRdna35(Hardware hardware) {
  hardware.hazardFamily = HazardFamily::Gfx1150;
  hardware.ldsBanks = LdsBanks::Unknown;
  return hardware;
}

using enum Architecture;

constexpr auto kProcessors = std::to_array<Processor>({
    {kGfx6, "gfx600", 0x20, Gcn10, "", "tahiti"},
    {kGfx6, "gfx601", 0x21, Gcn10, "", "pitcairn,verde"},
    {kGfx6, "gfx602", 0x3a, Gcn10, "", "hainan,oland"},
    {kGfx7, "gfx700", 0x22, Gcn11, "", "kaveri"},
    {kGfx7, "gfx701", 0x23, Gcn11, "", "hawaii"},
    {kGfx7, "gfx702", 0x24, Gcn11},
    {kGfx7, "gfx703", 0x25, Gcn11, "", "kabini,mullins"},
    {kGfx7, "gfx704", 0x26, Gcn11, "", "bonaire"},
    {kGfx7, "gfx705", 0x3b, Gcn11},
    {kGfx8Apu, "gfx801", 0x28, Gcn12, "", "carrizo"},
    {kTonga, "gfx802", 0x29, Gcn12, "", "iceland,tonga"},
    {kGfx8, "gfx803", 0x2a, Gcn12, "", "fiji,polaris10,polaris11"},
    {kTonga, "gfx805", 0x3c, Gcn12, "", "tongapro"},
    {kGfx8Apu, "gfx810", 0x2b, Gcn12, "", "stoney"},
    {kGfx9, "gfx900", 0x2c, Gcn14, "gfx9-generic"},
    {kGfx9, "gfx902", 0x2d, Gcn14, "gfx9-generic"},
    {kGfx9, "gfx904", 0x2e, Gcn14, "gfx9-generic"},
    {kVega20, "gfx906", 0x2f, Gcn141, "gfx9-generic"},
    {kCdna1, "gfx908", 0x30, Cdna1},
    {kGfx9, "gfx909", 0x31, Gcn14, "gfx9-generic"},
    {kCdna2, "gfx90a", 0x3f, Cdna2},
    {kGfx9, "gfx90c", 0x32, Gcn14, "gfx9-generic"},
    {kCdna3, "gfx940", 0x40, Cdna3, "", "", "gfx942", 19},
    {kCdna3, "gfx941", 0x4b, Cdna3, "", "", "gfx942", 19},
    {kCdna3, "gfx942", 0x4c, Cdna3, "gfx9-4-generic"},
    {kCdna4, "gfx950", 0x4f, Cdna4, "gfx9-4-generic"},
    {kRdna1, "gfx1010", 0x33, Gcn15, "gfx10-1-generic"},
    {kRdna1, "gfx1011", 0x34, Gcn151, "gfx10-1-generic"},
    {kRdna1, "gfx1012", 0x35, Rdna1, "gfx10-1-generic"},
    {kRdna1, "gfx1013", 0x42, Rdna1, "gfx10-1-generic"},
    {kRdna2, "gfx1030", 0x36, Rdna2, "gfx10-3-generic"},
    {kRdna2, "gfx1031", 0x37, Rdna2, "gfx10-3-generic"},
    {kRdna2, "gfx1032", 0x38, Rdna2, "gfx10-3-generic"},
    {kRdna2, "gfx1033", 0x39, Rdna2, "gfx10-3-generic"},
    {kRdna2, "gfx1034", 0x3e, Rdna2, "gfx10-3-generic"},
    {kRdna2, "gfx1035", 0x3d, Rdna2, "gfx10-3-generic"},
    {kRdna2, "gfx1036", 0x45, Rdna2, "gfx10-3-generic"},
    {withInit16Bug(kRdna3Large), "gfx1100", 0x41, Rdna3, "gfx11-generic"},
    {kRdna3Large, "gfx1101", 0x46, Rdna3, "gfx11-generic"},
    {withInit16Bug(kRdna3), "gfx1102", 0x47, Rdna3, "gfx11-generic"},
    {kRdna3, "gfx1103", 0x44, Rdna3, "gfx11-generic"},
    {asRdna35(kRdna3), "gfx1150", 0x43, Rdna35, "gfx11-generic"},
    {asRdna35(kRdna3Large), "gfx1151", 0x4a, Rdna35, "gfx11-generic"},
    {asRdna35(kRdna3), "gfx1152", 0x55, Rdna35, "gfx11-generic"},
    {asRdna35(kRdna3), "gfx1153", 0x58, Rdna35, "gfx11-generic"},
    {asRdna35(kRdna3), "gfx1154", 0x57, Rdna35, "gfx11-generic", "", "gfx1153", 23},
    {asRdna35(kRdna3), "gfx1170", 0x5d, Gfx117, "gfx11-7-generic", "", "gfx1153", 23, true},
    {asRdna35(kRdna3), "gfx1171", 0x5e, Gfx117, "gfx11-7-generic", "", "gfx1153", 23, true},
    {asRdna35(kRdna3), "gfx1172", 0x5c, Gfx117, "gfx11-7-generic", "", "gfx1153", 23, true},
    {kRdna4, "gfx1200", 0x48, Rdna4, "gfx12-generic"},
    {kRdna4, "gfx1201", 0x4e, Rdna4, "gfx12-generic"},
    {kGfx1250, "gfx1250", 0x49, Gfx125, "gfx12-5-generic"},
    // The first stepping of gfx1250, which ROCr keeps apart from the later one (LLVM pull request
    // 218543, rocm-systems 10680). No source says that generic code runs on it.
    {kGfx1250, "gfx1250-strict", 0xeb, Gfx125, "", "", "gfx1250", 24},
    {withSlowWmma(kGfx125), "gfx1251", 0x5a, Gfx125, "gfx12-5-generic"},
    {kGfx13, "gfx1310", 0x50, Gfx13, "gfx13-generic", "", "gfx1201", 23, true},
    {kGfx9, "gfx9-generic", 0x51, Gcn14},
    {kCdna3Generic, "gfx9-4-generic", 0x5f, Cdna3},
    {kRdna1, "gfx10-1-generic", 0x52, Rdna1},
    {kRdna2, "gfx10-3-generic", 0x53, Rdna2},
    {withInit16Bug(kRdna3), "gfx11-generic", 0x54, Rdna3},
    {asRdna35(kRdna3), "gfx11-7-generic", 0x62, Gfx117, "", "", "gfx1153", 23, true},
    {kRdna4, "gfx12-generic", 0x59, Rdna4},
    {withSlowWmma(kGfx1250), "gfx12-5-generic", 0x5b, Gfx125, "", "", "gfx1250", 23},
    {kGfx13, "gfx13-generic", 0x63, Gfx13, "", "", "gfx1201", 23, true},
});

} // namespace

Architecture Processor::family() const {
  return architecture == Gcn15 || architecture == Gcn151 ? Rdna1 : architecture;
}

std::span<const Processor> processors() { return kProcessors; }

std::vector<const Processor*> processorsOf(Architecture architecture) {
  std::vector<const Processor*> members;
  for (const Processor& processor : kProcessors)
    if (!processor.isGeneric() &&
        (processor.architecture == architecture || processor.family() == architecture))
      members.push_back(&processor);
  return members;
}

const Processor* findProcessor(std::string_view name) {
  for (const Processor& processor : kProcessors)
    if (sameName(processor.name, name))
      return &processor;
  return nullptr;
}

const Processor* findProcessorByElfMach(unsigned elfMach) {
  for (const Processor& processor : kProcessors)
    if (processor.elfMach == elfMach)
      return &processor;
  return nullptr;
}

} // namespace gcnregs
