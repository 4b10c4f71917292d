// Builds the tables of `report` from the figures in model/figures.h, and puts occupancy into words.
// To fit a terminal, the table for people drops columns in a fixed order and then shortens the
// kernels' names.

#include "output/report/kernels.h"

#include "output/terminal.h"
#include "support/format.h"
#include "support/kernel_names.h"
#include "support/text.h"

#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

#include <array>

namespace gcnregs::output {
namespace {

std::string cellOf(const KernelReport& kernel, std::string_view figure) {
  return describe(figureNamed(figure).of(kernel));
}

/// Returns the referenced and the allocated count, as in "12/16".
std::string usageOf(const KernelReport& kernel, std::string_view figure,
                    unsigned RegisterCounts::* allocated) {
  return cellOf(kernel, figure) +
         (kernel.allocated ? formatted("/{}", *kernel.allocated.*allocated) : "");
}

std::string limiterOf(const KernelReport& kernel) {
  return std::string(kernel.occupancy ? nameOf(kernel.occupancy->limitedBy) : "");
}

void dropColumn(Table& table, std::string_view title) {
  const auto index =
      std::ranges::find(table.columns, title, &Column::title) - table.columns.begin();
  if (index == std::ssize(table.columns))
    return;
  table.columns.erase(table.columns.begin() + index);
  for (std::vector<std::string>& row : table.rows)
    row.erase(row.begin() + index);
}

/// Drops columns until the kernels' names have enough room, and returns the width left for them.
size_t makeRoomForNames(Table& table, size_t width, size_t longestName) {
  constexpr size_t kNarrowestName = 24;
  const size_t wanted = std::min(longestName, std::max(kNarrowestName, width * 3 / 10));
  auto room = [&] {
    const std::vector<size_t> widths = columnWidthsOf(table);
    return width - std::min(width, llvm::sum_of(llvm::drop_end(widths)) +
                                       (kColumnGap * (widths.size() - 1)));
  };
  for (const char* title : {"wave", "instrs", "live v/a/s", "shed for a wave", "file", "limited by",
                            "AGPRs", "SGPRs", "LDS", "scratch"})
    if (room() < wanted)
      dropColumn(table, title);
  return std::max(room(), kNarrowestName);
}

} // namespace

std::string describe(const Figure& figure) {
  if (!figure.value)
    return "-";
  return formatted("{}{}{}", figure.bound == Bound::Upper ? "<=" : "", *figure.value,
                   figure.bound == Bound::Lower ? "+" : "");
}

std::string describeAmounts(const Amounts& amounts) {
  std::vector<std::string> parts;
  if (amounts.vgprs != 0)
    parts.push_back(counted(amounts.vgprs, "VGPR"));
  if (amounts.agprs != 0)
    parts.push_back(counted(amounts.agprs, "AGPR"));
  if (amounts.sgprs != 0)
    parts.push_back(counted(amounts.sgprs, "SGPR"));
  if (amounts.ldsBytes != 0)
    parts.push_back(formatted("{} B of LDS", amounts.ldsBytes));
  return formatted("{}", fmt::join(parts, " and "));
}

std::string describeOccupancy(const Occupancy& occupancy, const std::optional<NextWave>& next) {
  static constexpr std::array kLimiters{"", "VGPRs", "SGPRs", "LDS", "the workgroup size"};
  const auto [waves, limiter] = occupancy;
  if (waves == 0)
    return formatted("no workgroup fits, limited by {}",
                     kLimiters.at(static_cast<size_t>(limiter)));
  std::string text = counted(waves, "wave") + " per SIMD, ";
  text += limiter == Limiter::None
              ? "the most that the device runs"
              : formatted("limited by {}", kLimiters.at(static_cast<size_t>(limiter)));
  if (next)
    text += formatted("; shed {} for {}", describeAmounts(next->shed), next->wavesPerSimd);
  return text;
}

bool spillsBeforeNextWave(const KernelReport& kernel) {
  return kernel.spills && kernel.spills->vgprs != 0 && kernel.nextWave &&
         kernel.nextWave->shed.vgprs != 0;
}

std::string describeOccupancy(const KernelReport& kernel) {
  const std::string text =
      spillsBeforeNextWave(kernel)
          ? formatted("{}; it already spills {}, so cut the values that are live at once before "
                      "aiming at more waves",
                      describeOccupancy(*kernel.occupancy, std::nullopt),
                      counted(kernel.spills->vgprs, "VGPR"))
          : describeOccupancy(*kernel.occupancy, kernel.nextWave);
  return kernel.hasUnknownLds() ? text + " (an upper bound: give the LDS of its launch with --lds)"
                                : text;
}

Table kernelTable(std::span<const KernelReport> kernels, std::optional<size_t> width) {
  const bool hasManyFiles = std::ranges::any_of(
      kernels, [&](const KernelReport& kernel) { return kernel.file != kernels.front().file; });
  Table table{{{"target"}}};
  for (const char* title : {"wave", "instrs", "VGPRs", "AGPRs", "SGPRs", "live v/a/s", "LDS",
                            "scratch", "spills", "waves"})
    table.columns.push_back({title, true});
  for (const char* title : {"limited by", "shed for a wave", "file", "kernel"})
    table.columns.push_back({title});

  size_t longestName = 0;
  for (const KernelReport& kernel : kernels) {
    const std::optional<Live>& live = kernel.live;
    table.rows.push_back(
        {kernel.target, cellOf(kernel, "wave_size"), cellOf(kernel, "instructions"),
         usageOf(kernel, "vgprs", &RegisterCounts::vgprs), cellOf(kernel, "agprs"),
         usageOf(kernel, "sgprs", &RegisterCounts::sgprs),
         live ? formatted("{}/{}/{}", live->vgprs, live->agprs, live->sgprs) : "-",
         cellOf(kernel, "lds_bytes"), cellOf(kernel, "scratch_bytes"), cellOf(kernel, "spills"),
         cellOf(kernel, "waves_per_simd"), kernel.occupancy ? limiterOf(kernel) : "-",
         kernel.nextWave ? describeAmounts(kernel.nextWave->shed) : "-",
         width ? llvm::sys::path::filename(kernel.file).str() : kernel.file,
         demangled(kernel.name)});
    longestName = std::max(longestName, table.rows.back().back().size());
  }
  if (!hasManyFiles)
    dropColumn(table, "file");
  if (const size_t room = width ? makeRoomForNames(table, *width, longestName) : longestName;
      room < longestName)
    for (auto [kernel, row] : llvm::zip(kernels, table.rows))
      row.back() = shortenedName(kernel.name, room);
  return table;
}

std::vector<std::string> footnotesOf(std::span<const KernelReport> kernels) {
  std::vector<std::string> notes;
  if (llvm::any_of(kernels, std::mem_fn(&KernelReport::hasUnknownLds)))
    notes.emplace_back("<= is an upper bound: the launch adds LDS, whose size --lds gives");
  if (llvm::any_of(kernels, std::mem_fn(&KernelReport::hasDynamicStack)))
    notes.emplace_back("+ after scratch is a lower bound: the kernel has a dynamic stack");
  if (llvm::any_of(kernels, [](const KernelReport& kernel) {
        return kernel.occupancy && kernel.occupancy->wavesPerSimd == 0;
      }))
    notes.emplace_back("0 waves: no workgroup fits, so the launch fails; 'gcnregs check' says why");
  return notes;
}

Table flatKernelTable(std::span<const KernelReport> kernels) {
  Table table{{{"file"}, {"member"}, {"name"}, {"target"}}};
  for (const FigureColumn& column : figureColumns())
    table.columns.push_back({std::string(column.name), true});
  table.columns.insert(table.columns.end(),
                       {{"limited_by"}, {"waves_exact", true}, {"scratch_exact", true}});
  for (const KernelReport& kernel : kernels) {
    std::vector row{kernel.file, kernel.member, kernel.name, kernel.target};
    for (const FigureColumn& column : figureColumns()) {
      const std::optional<unsigned> value = column.of(kernel).value;
      row.push_back(value ? std::to_string(*value) : "");
    }
    row.insert(row.end(), {limiterOf(kernel), kernel.hasUnknownLds() ? "0" : "1",
                           kernel.hasDynamicStack ? "0" : "1"});
    table.rows.push_back(std::move(row));
  }
  return table;
}

} // namespace gcnregs::output
