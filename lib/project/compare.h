#pragma once

#include "gcnregs/model/report.h"
#include "model/difference.h"

#include <llvm/ADT/StringRef.h>

#include <span>

namespace gcnregs::project {

struct SavedReport {
  std::vector<KernelReport> kernels;
  bool isWhole = true; ///< The run that wrote it read all of its input.
};

/// The kernels of what `report --format json` wrote, with the figures that `compare` needs.
/// Throws `Error` if the text is something else.
SavedReport readSavedReport(llvm::StringRef text, const std::string& path);

/// Kernels are matched by name and target; of several, first by the name of their file.
std::vector<Difference> compare(std::span<const KernelReport> before,
                                std::span<const KernelReport> after);

} // namespace gcnregs::project
