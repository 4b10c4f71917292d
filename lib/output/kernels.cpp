#include "output/kernels.h"

#include "support/format.h"
#include "support/text.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <functional>

namespace gcnregs::output {
namespace {

std::string cell(std::optional<unsigned> value) { return value ? std::to_string(*value) : "-"; }

/// "12/16": referenced, of allocated. A lower bound reads "12+/16".
std::string usage(const KernelReport& kernel, unsigned referenced,
                  unsigned RegisterCounts::* allocated) {
  return formatted("{}{}{}", referenced, kernel.referenced.exact ? "" : "+",
                   kernel.allocated ? formatted("/{}", *kernel.allocated.*allocated) : "");
}

using Figure = std::optional<unsigned>;

template <typename Part, typename Get>
Figure from(const std::optional<Part>& part, Get get) {
  return part ? Figure(std::invoke(get, *part)) : std::nullopt;
}

Figure wavesOf(const KernelReport& kernel) {
  return from(kernel.occupancy, &Occupancy::wavesPerSimd);
}

Figure spillsOf(const KernelReport& kernel) {
  return from(kernel.spills, [](RegisterCounts spills) { return spills.vgprs + spills.sgprs; });
}

Figure shedOf(const KernelReport& kernel, unsigned Amounts::* amount) {
  return from(kernel.nextWave, [&](const NextWave& next) { return next.shed.*amount; });
}

/// The columns of the flat table, some of which are also keys to sort by.
struct FigureColumn {
  std::string_view title;
  Figure (*get)(const KernelReport&);
  std::string_view sortKey = {};
};

using K = const KernelReport&;
constexpr auto kFigures = std::to_array<FigureColumn>({
    {"wave_size", [](K k) -> Figure { return k.waveSize; }},
    {"instructions", [](K k) -> Figure { return k.instructions; }, "instructions"},
    {"vgprs", [](K k) -> Figure { return k.referenced.vgprs; }, "vgprs"},
    {"agprs", [](K k) -> Figure { return k.referenced.agprs; }, "agprs"},
    {"sgprs", [](K k) -> Figure { return k.referenced.sgprs; }, "sgprs"},
    {"exact", [](K k) -> Figure { return k.referenced.exact; }},
    {"allocated_vgprs", [](K k) { return from(k.allocated, &RegisterCounts::vgprs); }},
    {"allocated_sgprs", [](K k) { return from(k.allocated, &RegisterCounts::sgprs); }},
    {"live_vgprs", [](K k) { return from(k.live, &Live::vgprs); }, "live"},
    {"live_agprs", [](K k) { return from(k.live, &Live::agprs); }},
    {"live_sgprs", [](K k) { return from(k.live, &Live::sgprs); }},
    {"lds_bytes", [](K k) { return k.ldsBytes; }, "lds"},
    {"scratch_bytes", [](K k) { return k.scratchBytes; }, "scratch"},
    {"spills", spillsOf, "spills"},
    {"waves_per_simd", wavesOf, "waves"},
    {"shed_vgprs", [](K k) { return shedOf(k, &Amounts::vgprs); }},
    {"shed_sgprs", [](K k) { return shedOf(k, &Amounts::sgprs); }},
    {"shed_lds_bytes", [](K k) { return shedOf(k, &Amounts::ldsBytes); }},
});

std::string limiterOf(const KernelReport& kernel) {
  return std::string(kernel.occupancy ? nameOf(kernel.occupancy->limitedBy) : "");
}

} // namespace

std::string describeAmounts(const Amounts& amounts) {
  std::vector<std::string> parts;
  if (amounts.vgprs != 0)
    parts.push_back(counted(amounts.vgprs, "VGPR"));
  if (amounts.sgprs != 0)
    parts.push_back(counted(amounts.sgprs, "SGPR"));
  if (amounts.ldsBytes != 0)
    parts.push_back(formatted("{} B of LDS", amounts.ldsBytes));
  return formatted("{}", fmt::join(parts, " and "));
}

std::string describeOccupancy(const Occupancy& occupancy, const std::optional<NextWave>& next) {
  static constexpr std::array kLimiters{"", "VGPRs", "SGPRs", "LDS", "the workgroup size"};
  const auto [waves, limiter] = occupancy;
  std::string text = counted(waves, "wave") + " per SIMD, ";
  text += limiter == Limiter::None
              ? "the most that the device runs"
              : formatted("limited by {}", kLimiters.at(static_cast<size_t>(limiter)));
  if (next)
    text += formatted("; shed {} for {}", describeAmounts(next->shed), next->wavesPerSimd);
  return text;
}

Table kernelTable(std::span<const KernelReport> kernels) {
  const bool hasManyFiles = std::ranges::any_of(
      kernels, [&](const KernelReport& kernel) { return kernel.file != kernels.front().file; });
  Table table{{{"target"}}};
  for (const char* title : {"wave", "instrs", "VGPRs", "AGPRs", "SGPRs", "live v/a/s", "LDS",
                            "scratch", "spills", "waves"})
    table.columns.push_back({title, true});
  for (const char* title : {"limited by", "shed for a wave", "kernel"})
    table.columns.push_back({title});

  for (const KernelReport& kernel : kernels) {
    const std::optional<Live>& live = kernel.live;
    table.rows.push_back({kernel.target, cell(kernel.waveSize), cell(kernel.instructions),
                          usage(kernel, kernel.referenced.vgprs, &RegisterCounts::vgprs),
                          cell(kernel.referenced.agprs),
                          usage(kernel, kernel.referenced.sgprs, &RegisterCounts::sgprs),
                          live ? formatted("{}/{}/{}", live->vgprs, live->agprs, live->sgprs) : "-",
                          cell(kernel.ldsBytes), cell(kernel.scratchBytes), cell(spillsOf(kernel)),
                          cell(wavesOf(kernel)), kernel.occupancy ? limiterOf(kernel) : "-",
                          kernel.nextWave ? describeAmounts(kernel.nextWave->shed) : "-",
                          (hasManyFiles ? kernel.file + ": " : "") + demangled(kernel.name)});
  }
  return table;
}

Table flatKernelTable(std::span<const KernelReport> kernels) {
  Table table{{{"file"}, {"member"}, {"name"}, {"target"}}};
  for (const FigureColumn& column : kFigures)
    table.columns.push_back({std::string(column.title), true});
  table.columns.push_back({"limited_by"});

  for (const KernelReport& kernel : kernels) {
    std::vector row{kernel.file, kernel.member, kernel.name, kernel.target};
    for (const FigureColumn& column : kFigures)
      row.push_back(column.get(kernel) ? cell(column.get(kernel)) : "");
    row.push_back(limiterOf(kernel));
    table.rows.push_back(std::move(row));
  }
  return table;
}

std::optional<unsigned> figureOf(const KernelReport& kernel, std::string_view column) {
  return std::ranges::find(kFigures, column, &FigureColumn::title)->get(kernel);
}

std::vector<std::string> sortKeys() {
  std::vector<std::string> keys{"input", "name", "target", "occupancy"};
  for (const FigureColumn& column : kFigures)
    if (!column.sortKey.empty())
      keys.emplace_back(column.sortKey);
  return keys;
}

void sortKernels(std::vector<KernelReport>& kernels, std::string_view key) {
  if (key == "name")
    std::ranges::stable_sort(kernels, {}, &KernelReport::name);
  else if (key == "target")
    std::ranges::stable_sort(kernels, {}, &KernelReport::target);
  else if (key == "waves" || key == "occupancy")
    std::ranges::stable_sort(kernels, {}, [](K kernel) { return wavesOf(kernel).value_or(~0U); });
  else if (key != "input")
    std::ranges::stable_sort(kernels, std::greater<>(),
                             std::ranges::find(kFigures, key, &FigureColumn::sortKey)->get);
}

} // namespace gcnregs::output
