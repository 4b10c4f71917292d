// Holds the tables of hardware features and quirks. A feature is a named test on `Hardware` that
// users can ask for, and a quirk pairs a flag of `Hardware` with a sentence that explains it.

#include "gcnregs/device/feature.h"

#include "device/support.h"
#include "gcnregs/error.h"
#include "support/format.h"

#include <array>

namespace gcnregs {
namespace {

using H = const Hardware&;

constexpr auto kFeatures = std::to_array<Feature>({
    {"matrix-cores", [](H h) { return h.agprs != 0 || h.wmma; }, "matrix"},
    {"mfma", [](H h) { return h.agprs != 0; }, "agprs"},
    {"wmma", [](H h) { return h.wmma; }},
    {"xnack", [](H h) { return h.xnack != Support::No; }},
    {"sramecc", [](H h) { return h.sramecc != Support::No; }, "sram-ecc"},
    {"packed-ids", [](H h) { return h.packedWorkitemId; }, "packed-workitem-id"},
    {"kernarg-preload", [](H h) { return h.kernargPreload; }},
    {"architected-flat-scratch", [](H h) { return h.architectedFlatScratch; }},
    {"wave32", [](H h) { return h.supportsWaveSize(32); }},
    {"wave64", [](H h) { return h.supportsWaveSize(64); }},
});

struct Quirk {
  bool Hardware::* applies;
  std::string_view text;
};

constexpr auto kQuirks = std::to_array<Quirk>({
    {&Hardware::sgprInitBug,
     "Every kernel must take 96 SGPRs, extras included, so at most 7 waves fit a SIMD."},
    {&Hardware::userSgprInit16Bug, "A wave32 kernel must pad its user SGPRs until the launch sets "
                                   "16, which moves the workgroup ids."},
    {&Hardware::unifiedRegisterFile,
     "AGPRs start at accum_offset in the VGPR file, so both count against occupancy."},
    {&Hardware::alignedVgprTuples, "A tuple of VGPRs must start at an even register."},
    {&Hardware::preloadSkipsPrologue, "A kernel that preloads arguments is entered 256 bytes in."},
    {&Hardware::workgroupIdInTtmp,
     "The workgroup ids arrive in ttmp9 and ttmp7, and not in SGPRs."},
});

} // namespace

std::span<const Feature> features() { return kFeatures; }

const Feature& resolveFeature(std::string_view name) {
  std::string spelling(name);
  std::ranges::replace(spelling, '_', '-');
  std::string known;
  for (const Feature& feature : kFeatures) {
    if (sameName(feature.name, spelling) || listsName(feature.aliases, spelling))
      return feature;
    known.append(known.empty() ? "" : ", ").append(feature.name);
  }
  throw Error(formatted("unknown feature '{}'; the known ones are {}", name, known));
}

std::vector<std::string> quirksOf(const Hardware& hardware) {
  std::vector<std::string> quirks;
  for (const auto& [applies, text] : kQuirks)
    if (hardware.*applies)
      quirks.emplace_back(text);
  return quirks;
}

} // namespace gcnregs
