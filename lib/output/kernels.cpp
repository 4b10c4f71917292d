#include "output/kernels.h"

#include "output/findings.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace gcnregs::output {
namespace {

std::string cell(std::optional<unsigned> value) { return value ? std::to_string(*value) : "-"; }

/// "12/16": referenced, of allocated. A lower bound reads "12+/16".
std::string usage(const KernelReport& kernel, unsigned referenced,
                  unsigned RegisterCounts::* allocated) {
  return fmt::format("{}{}{}", referenced, kernel.referenced.exact ? "" : "+",
                     kernel.allocated ? fmt::format("/{}", *kernel.allocated.*allocated) : "");
}

} // namespace

Table kernelTable(std::span<const KernelReport> kernels) {
  const bool hasManyFiles = std::ranges::any_of(
      kernels, [&](const KernelReport& kernel) { return kernel.file != kernels.front().file; });
  Table table{{{"target"},
               {"wave", true},
               {"instrs", true},
               {"VGPRs", true},
               {"AGPRs", true},
               {"SGPRs", true},
               {"LDS", true},
               {"scratch", true},
               {"waves", true},
               {"limited by"},
               {"kernel"}}};
  for (const KernelReport& kernel : kernels)
    table.rows.push_back({kernel.target, cell(kernel.waveSize), cell(kernel.instructions),
                          usage(kernel, kernel.referenced.vgprs, &RegisterCounts::vgprs),
                          cell(kernel.referenced.agprs),
                          usage(kernel, kernel.referenced.sgprs, &RegisterCounts::sgprs),
                          cell(kernel.ldsBytes), cell(kernel.scratchBytes),
                          kernel.occupancy ? cell(kernel.occupancy->wavesPerSimd) : "-",
                          std::string(kernel.occupancy ? nameOf(kernel.occupancy->limitedBy) : "-"),
                          (hasManyFiles ? kernel.file + ": " : "") + demangled(kernel.name)});
  return table;
}

} // namespace gcnregs::output
