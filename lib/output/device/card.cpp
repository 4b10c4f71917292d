// Writes the cards of `info`, with a column for each device. Each line of a card is a pattern from
// `kLines`, filled in from the device's record. Lines that no device has a value for are left out.

#include "output/device/card.h"

#include "gcnregs/device/feature.h"
#include "output/table.h"
#include "support/format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <cmath>

namespace gcnregs::output {
namespace {

struct CardLine {
  std::string_view label;
  /// The line's text, with keys in braces. The line is empty if any of its keys has no value.
  std::string_view pattern;
};

constexpr auto kLines = std::to_array<CardLine>({
    {"target", "{target}"},
    {"product", "{product}"},
    {"GPUs", "{gpu_count} x {gpu_model}"},
    {"processors", "{members}"},
    {"family", "{family}"},
    {"CLRX's names", "{device}, {architecture}"},
    {"other names", "{other_names}"},
    {"generic target", "{generic_target}"},
    {"wave sizes", "{wave_sizes}"},
    {"waves per SIMD", "{max_waves_per_simd}"},
    {"VGPRs", "{addressable_vgprs}"},
    {"AGPRs", "{agprs}"},
    {"wave32 VGPR file", "{total_vgprs_wave32}, given out by {vgpr_alloc_granule_wave32}"},
    {"wave64 VGPR file", "{total_vgprs_wave64}, given out by {vgpr_alloc_granule_wave64}"},
    {"SGPRs", "{addressable_sgprs}, up to {max_user_sgprs} of them user SGPRs"},
    {"SGPR file", "{total_sgprs}, given out by {sgpr_alloc_granule}"},
    {"workgroup", "up to {max_workgroup_size} work-items"},
    {"LDS", "{max_lds_per_workgroup} B a workgroup, of {lds_pool_bytes} B"},
});

std::string wordsFor(const Value& value) {
  if (const double* share = std::get_if<double>(&value))
    return formatted("1/{}", std::lround(1 / *share));
  return llvm::join(llvm::split(bareValue(value), ','), ", ");
}

std::string fill(llvm::StringRef pattern, const Record& record) {
  std::string text;
  while (pattern.contains('{')) {
    const auto [before, rest] = pattern.split('{');
    const auto entry =
        std::ranges::find(record, std::string_view(rest.split('}').first), &Entry::key);
    const std::string value = entry == record.end() ? "" : wordsFor(entry->value);
    if (value.empty() || value == "0")
      return "";
    text.append(before).append(value);
    pattern = rest.split('}').second;
  }
  return text.append(pattern);
}

std::vector<std::string> listOf(const Record& record, std::string_view key) {
  const auto* list = std::get_if<std::vector<std::string>>(&valueOf(record, key));
  return list != nullptr ? *list : std::vector<std::string>();
}

} // namespace

void writeCards(llvm::raw_ostream& out, std::span<const std::string> titles,
                std::span<const Record> records) {
  Table table{{{""}}};
  for (const std::string& title : titles)
    table.columns.push_back({title});
  auto addRow = [&](std::string_view label, auto cellOf) {
    std::vector<std::string> cells;
    llvm::transform(records, std::back_inserter(cells), cellOf);
    if (llvm::all_of(cells, std::mem_fn(&std::string::empty)))
      return;
    std::ranges::replace(cells, std::string(), std::string("-"));
    cells.insert(cells.begin(), std::string(label));
    table.rows.push_back(std::move(cells));
  };
  for (const CardLine& line : kLines)
    addRow(line.label, [&](const Record& record) {
      // Where CLRX has no name, `device` only repeats the processor.
      return line.label.starts_with("CLRX") &&
                     valueOf(record, "device") == valueOf(record, "processor")
                 ? ""
                 : fill(line.pattern, record);
    });
  for (const Feature& feature : features())
    addRow(feature.name, [&](const Record& record) -> std::string {
      if (std::holds_alternative<std::monostate>(valueOf(record, "features")) ||
          feature.name.starts_with("wave"))
        return "";
      return llvm::is_contained(listOf(record, "features"), feature.name) ? "yes" : "no";
    });
  writeAligned(out, table);
  for (const auto& [title, record] : llvm::zip(titles, records))
    for (const std::string& quirk : listOf(record, "quirks"))
      out << (records.size() == 1 ? "Quirk" : title) << ": " << quirk << '\n';
}

} // namespace gcnregs::output
