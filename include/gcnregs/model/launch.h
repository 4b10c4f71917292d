#pragma once

#include <optional>
#include <vector>

namespace gcnregs {

/// The settings with which the host launches a kernel, and which the kernel's code does not record.
/// Either field is empty if its value is unknown.
struct Launch {
  /// The LDS that the launch adds to the kernel's fixed LDS.
  std::optional<unsigned> ldsBytes;
  /// Either the total of work-items in a workgroup, or its sizes in X, Y and Z.
  std::vector<unsigned> workgroupSize;

  /// Overwrites each field for which `upper` has a value.
  void overlay(const Launch& upper) {
    if (upper.ldsBytes)
      ldsBytes = upper.ldsBytes;
    if (!upper.workgroupSize.empty())
      workgroupSize = upper.workgroupSize;
  }
};

} // namespace gcnregs
