#include "output/differences.h"

#include "output/json.h"
#include "output/json_writer.h"
#include "output/table.h"
#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>

namespace gcnregs::output {
namespace {

constexpr std::array kTrends{"worse", "better", "changed", "new", "gone", "same"};

const char* wordFor(Trend trend) { return kTrends.at(static_cast<size_t>(trend)); }

auto shown(std::span<const Difference> differences) {
  return llvm::make_filter_range(differences,
                                 [](const Difference& one) { return one.trend != Trend::Same; });
}

size_t countOf(std::span<const Difference> differences, size_t trend) {
  return std::ranges::count(differences, static_cast<Trend>(trend), &Difference::trend);
}

std::string describeChange(const FigureChange& change) {
  auto text = [](std::optional<unsigned> value) {
    return value ? std::to_string(*value) : "unknown";
  };
  std::string figure(change.figure);
  std::ranges::replace(figure, '_', ' ');
  return formatted("{} {} to {}", figure, text(change.before), text(change.after));
}

} // namespace

void writeDifferences(llvm::raw_ostream& out, std::span<const Difference> differences,
                      bool asMarkdown) {
  Table table{{{"result"}, {"target"}, {"kernel"}, {"changes"}}};
  for (const Difference& difference : shown(differences))
    table.rows.push_back(
        {wordFor(difference.trend), difference.target, demangled(difference.name),
         llvm::join(llvm::to_vector(llvm::map_range(difference.changes, describeChange)), ", ")});
  if (!table.rows.empty()) {
    (asMarkdown ? writeMarkdown : writeAligned)(out, table);
    out << '\n';
  }
  llvm::ListSeparator separator;
  out << counted(differences.size(), "kernel") << ": ";
  for (size_t trend = 0; trend < kTrends.size(); ++trend)
    if (const size_t count = countOf(differences, trend); count != 0)
      out << separator << count << ' ' << kTrends.at(trend);
  out << '\n';
}

void writeDifferencesJson(llvm::raw_ostream& out, std::span<const Difference> differences) {
  writeJsonDocument(out, [&](JsonWriter& json) {
    json.attribute("schema", kJsonSchema);
    json.objects("kernels", shown(differences), [&](const Difference& difference) {
      json.text("name", difference.name);
      json.text("target", difference.target);
      json.text("file", difference.file);
      json.text("status", wordFor(difference.trend));
      json.attributeObject("changes", [&] {
        for (const FigureChange& change : difference.changes)
          json.attribute(change.figure, llvm::json::Array{change.before, change.after});
      });
    });
    json.attributeObject("summary", [&] {
      for (size_t trend = 0; trend < kTrends.size(); ++trend)
        json.attribute(kTrends.at(trend), countOf(differences, trend));
    });
  });
}

} // namespace gcnregs::output
