#pragma once

#include "model/package.h"

#include <llvm/ADT/DenseSet.h>

#include <set>
#include <span>

namespace gcnregs::project {

/// The GPU code of a library, a wheel or a folder. It consists of parts, and a runtime loads one
/// code object from each: a part is an offload bundle, or files that are named for their devices.
class Package {
public:
  /// `root` is the path that the user gave. A processor's name within `root` is ignored when
  /// deciding which files are named for a device.
  Package(std::vector<PackageEntry> all, const std::string& root);
  Package(const Package&) = delete;
  Package& operator=(const Package&) = delete;

  /// Works out how much of the package loads on the device. The overrides in the result have no
  /// findings yet, since their code has not been examined.
  [[nodiscard]] Compatibility on(const Target& device) const;

  [[nodiscard]] std::span<const TargetCode> targets() const { return byTarget; }
  [[nodiscard]] size_t partCount() const { return parts.size(); }
  [[nodiscard]] size_t spirvPartCount() const {
    return std::ranges::count(parts, true, &Part::hasSpirv);
  }

private:
  struct Part {
    std::vector<const PackageEntry*> entries;
    bool isBundle = false;
    bool hasSpirv = false;
  };

  void findParts(const std::string& root);
  [[nodiscard]] const TargetCode& codeOf(const PackageEntry& entry) const;
  [[nodiscard]] Compatibility inMode(const Target& device, const Target& mode) const;
  void addMissing(std::span<const Part* const> lacking,
                  const llvm::DenseSet<const TargetCode*>& loadable, Compatibility& result) const;
  [[nodiscard]] Compatibility withoutOverrides(const Target& device) const;

  std::set<std::string> spirvBundles; ///< The paths of the bundles that have an entry of SPIR-V.
  const std::vector<PackageEntry> entries;
  std::vector<TargetCode> byTarget;
  std::vector<size_t> targetOfEntry; ///< For each entry, the index of its target in `byTarget`.
  std::vector<Part> parts;
};

} // namespace gcnregs::project
