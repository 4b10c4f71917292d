#include "device/siblings.h"
#include "facts.h"
#include "gcnregs/device.h"

#include <doctest/doctest.h>

namespace gcnregs::test {
namespace {

ExtraRegisters extrasOf(const std::string& flag) {
  return {flag.find("vcc") != std::string::npos, flag.find("flat") != std::string::npos,
          flag.find("xnack") != std::string::npos};
}

TEST_CASE("architecture names are CLRX's") {
  for (const Row& row : facts("clrx-architectures")) {
    INFO(row.line);
    if (row["architecture"] == "-")
      CHECK_THROWS_WITH_AS(resolveArchitecture(row["input"]), "Unknown GPU architecture", Error);
    else
      CHECK(nameOf(resolveArchitecture(row["input"])) == row["architecture"]);
  }
}

TEST_CASE("siblings start their waves alike, and have the same LDS") {
  auto areSiblings = [](std::string_view left, std::string_view right) {
    return eldestSiblingOf(findProcessor(left)) == eldestSiblingOf(findProcessor(right));
  };
  CHECK(areSiblings("gfx900", "gfx908"));
  CHECK(areSiblings("gfx1100", "gfx1102"));
  CHECK_FALSE(areSiblings("gfx803", "gfx900"));
  CHECK_FALSE(areSiblings("gfx908", "gfx90a")); // Only gfx90a packs the work-item ids into v0.
  CHECK_FALSE(areSiblings("gfx942", "gfx950")); // gfx950 has more LDS.
}

TEST_CASE("device names are CLRX's") {
  for (const Row& row : facts("clrx-devices")) {
    INFO(row.line);
    if (row["device"] == "-") {
      CHECK_THROWS_WITH_AS(resolveDevice(row["input"]), "Unknown GPU device type", Error);
    } else if (row["origin"] == "test") {
      const Device device = resolveDevice(row["input"]);
      CHECK(device.name == row["device"]);
      CHECK(nameOf(device.architecture()) == row["architecture"]);
      CHECK(device.target.processor->name == row["llvm_processor"]);
      CHECK((device.target.xnack == Setting::On) == (row["implied_xnack"] == "on"));
    }
  }
}

TEST_CASE("the limits of GCN are CLRX's") {
  auto limits = [](const Row& row) {
    return limitsOf(resolveArchitecture(row["architecture"]), extrasOf(row["flag"]));
  };
  for (const Row& row : facts("clrx-max-registers")) {
    INFO(row.line);
    CHECK((row["register_type"] == "sgpr" ? limits(row).maxSgprs : limits(row).maxVgprs) ==
          row.number("max_registers"));
  }
  for (const Row& row : facts("clrx-extra-registers")) {
    INFO(row.line);
    CHECK((row["register_type"] == "sgpr" ? limits(row).extraSgprs : limits(row).extraVgprs) ==
          row.number("extra_registers"));
  }
}

TEST_CASE("extra SGPRs are the compiler's") {
  for (const Row& row : facts("extra-sgprs")) {
    INFO(row.line);
    const ExtraRegisters extras{row["reserve_vcc"] == "1", row["reserve_flat_scratch"] == "1",
                                row["reserve_xnack_mask"] == "1"};
    CHECK(limitsOf(*findProcessor(row["processor"]), extras).extraSgprs ==
          row.number("compiler_extra_sgprs"));
  }
}

TEST_CASE("occupancy is LLVM's") {
  for (const bool cuMode : {false, true}) {
    for (const Row& row : facts(cuMode ? "occupancy-cu-mode" : "occupancy")) {
      INFO(row.line);
      const Resources resources{row.number("wave_size"),
                                row.number("vgprs"),
                                row.number("agprs"),
                                row.number("total_sgprs"),
                                row.number("lds_bytes"),
                                row.number("workgroup_size"),
                                cuMode};
      CHECK(occupancyOf(*findProcessor(row["processor"]), resources).wavesPerSimd ==
            row.number("waves_per_simd"));
    }
  }
}

bool holds(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

TEST_CASE("code loads where AMDGPUUsage says, for every pair of target ids") {
  struct Id {
    const Row* row;
    std::string settings;
  };
  const std::vector<Row> rows = facts("compatibility");
  std::vector<Id> ids;
  for (const Row& row : rows)
    for (const std::string sramecc : {"", ":sramecc+", ":sramecc-"})
      for (const std::string xnack : {"", ":xnack+", ":xnack-"})
        if (holds(row["features"], sramecc.empty() ? "" : "sramecc") &&
            holds(row["features"], xnack.empty() ? "" : "xnack"))
          ids.push_back({&row, sramecc + xnack});
  std::vector<Target> targets;
  targets.reserve(ids.size());
  for (const auto& [row, settings] : ids)
    targets.push_back(resolveDevice((*row)["target"] + settings).target);

  for (size_t pair = 0; pair < ids.size() * ids.size(); ++pair) {
    const Id& code = ids[pair / ids.size()];
    const Id& device = ids[pair % ids.size()];
    const std::string both = code.settings + device.settings;
    const bool isCovered = code.row == device.row ||
                           holds((*code.row)["runs_on"] + ",", (*device.row)["target"] + ",");
    const bool clashes = (holds(both, "xnack+") && holds(both, "xnack-")) ||
                         (holds(both, "sramecc+") && holds(both, "sramecc-"));
    INFO((*code.row)["target"], code.settings, " on ", (*device.row)["target"], device.settings);
    CHECK(runsOn(targets[pair / ids.size()], targets[pair % ids.size()]) ==
          (isCovered && !clashes));
  }
}

TEST_CASE("target ids take the features that the processor has") {
  CHECK(resolveDevice("GFX90A:xnack-:sramecc+").target.id() == "gfx90a:sramecc+:xnack-");
  CHECK_THROWS_WITH(resolveDevice("gfx1100:xnack+"), "gfx1100 has no xnack setting");
  CHECK_THROWS_AS(resolveDevice("gfx90a:xnack"), Error);
  CHECK_THROWS_AS(resolveDevice("gfx90a:"), Error);
  CHECK_THROWS_AS(resolveDevice("gfx90a:xnack+:xnack-"), Error);
}

} // namespace
} // namespace gcnregs::test
