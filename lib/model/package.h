#pragma once

#include "gcnregs/device/target.h"
#include "gcnregs/model/finding.h"

namespace gcnregs {

/// The target of a bundle's entry that holds SPIR-V. HIP compiles that entry for any device for
/// which the bundle has no code object (ROCm/clr, hip_fatbin.cpp).
constexpr std::string_view kSpirvTarget = "amdgcnspirv";

/// The properties of a code object that decide whether a loader accepts it.
struct PackageEntry {
  std::string file;
  std::string member;
  std::string target;
  unsigned genericVersion = kGenericVersion;
  std::vector<std::string> kernels = {};
  std::string obstacle =
      {}; ///< The reason why the code object loads on no device at all, or empty if there is none.
};

/// The code objects of one target.
struct TargetCode {
  const PackageEntry* first = nullptr;
  Target target;
  unsigned codeObjects = 0;
  size_t kernels = 0;
  unsigned parts = 0; ///< The number of the package's parts that have code for this target.

  /// Why this code does not load on the device, if it does not.
  [[nodiscard]] std::optional<std::string> obstacleOn(const Target& device) const {
    return first->obstacle.empty() ? obstacleTo(target, device, first->genericVersion)
                                   : first->obstacle;
  }
};

/// How much of a package loads.
enum class Coverage : std::uint8_t { None, Part, Whole };

/// Whether a package loads on one device, which code is chosen, and which kernels are missing.
struct Compatibility {
  /// The code that a loader picks under a condition, such as "XNACK is on", or under none.
  struct Choice {
    const TargetCode* code = nullptr;
    std::string condition;
  };

  struct MissingKernel {
    std::string_view name;
    /// A code object that has the kernel, but for another device.
    const PackageEntry* entry = nullptr;
  };

  /// A value of HSA_OVERRIDE_GFX_VERSION with which more of the package loads.
  struct Override {
    Target target; ///< The target that the runtime takes the device for under this override.
    Coverage coverage = Coverage::None;
    size_t kernels = 0; ///< The number of kernels that were examined for `findings`.
    std::vector<Finding> findings = {};
  };

  Target device;
  Coverage coverage = Coverage::None;
  std::vector<Choice> choices = {}; ///< The list is empty if no machine code loads.
  /// The number of parts that load only because HIP compiles their SPIR-V.
  unsigned compiledParts = 0;
  unsigned missingParts = 0;
  std::vector<MissingKernel> missing = {};
  std::vector<Override> overrides = {};
  std::string cardName =
      {}; ///< What the user called the device, if that is not its processor's name.
};

} // namespace gcnregs
