#pragma once

#include "gcnregs/device/target.h"
#include "gcnregs/model/finding.h"

namespace gcnregs {

/// The target of a bundle's entry that holds SPIR-V. HIP compiles that entry for any device for
/// which the bundle has no code object (ROCm/clr, hip_fatbin.cpp).
constexpr std::string_view kSpirvTarget = "amdgcnspirv";

/// A code object in a file, as far as a loader looks at it.
struct PackageEntry {
  std::string file;
  std::string member;
  std::string target;
  unsigned genericVersion = kGenericVersion;
  std::vector<std::string> kernels = {};
  std::string obstacle =
      {}; ///< Why it loads on no device at all. Empty if there is no such reason.
};

/// The code objects of one target.
struct TargetCode {
  const PackageEntry* first = nullptr;
  Target target;
  unsigned codeObjects = 0;
  size_t kernels = 0;
  unsigned parts = 0; ///< Those of the package that have code for it.

  /// Why this code does not load on the device, if it does not.
  [[nodiscard]] std::optional<std::string> obstacleOn(const Target& device) const {
    return first->obstacle.empty() ? obstacleTo(target, device, first->genericVersion)
                                   : first->obstacle;
  }
};

/// How much of a package loads.
enum class Coverage : std::uint8_t { None, Part, Whole };

/// How a package fares on a device.
struct Compatibility {
  /// The code that a loader picks under a condition, such as "XNACK is on", or under none.
  struct Choice {
    const TargetCode* code = nullptr;
    std::string condition;
  };

  struct MissingKernel {
    std::string_view name;
    const PackageEntry* entry = nullptr; ///< One that has it, for another device.
  };

  /// A value of HSA_OVERRIDE_GFX_VERSION with which more of the package loads.
  struct Override {
    Target target; ///< What the device is then taken for.
    Coverage coverage = Coverage::None;
    size_t kernels = 0; ///< Those that were examined for `findings`.
    std::vector<Finding> findings = {};
  };

  Target device;
  Coverage coverage = Coverage::None;
  std::vector<Choice> choices = {}; ///< It is empty if no machine code loads.
  unsigned compiledParts = 0;       ///< The parts that load only because HIP compiles their SPIR-V.
  unsigned missingParts = 0;
  std::vector<MissingKernel> missing = {};
  std::vector<Override> overrides = {};
  std::string cardName =
      {}; ///< What the user called the device, if that is not its processor's name.
};

} // namespace gcnregs
