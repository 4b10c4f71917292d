// Writes the comparison of two builds as text, Markdown or JSON. The text has a table of the
// kernels that differ, then the new findings, and then a count for each trend.

#include "output/report/differences.h"

#include "output/findings/findings.h"
#include "output/findings/findings_json.h"
#include "output/report/kernels.h"
#include "output/report/kernels_json.h"
#include "output/table.h"
#include "support/format.h"
#include "support/json_writer.h"
#include "support/kernel_names.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>

#include <set>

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

std::string describeChanges(const Difference& difference) {
  auto text = [](const Figure& figure) { return figure.value ? describe(figure) : "unknown"; };
  std::vector<std::string> parts;
  if (difference.isNew && difference.trend == Trend::Worse)
    parts.emplace_back("a new kernel");
  if (!difference.newFindings.empty())
    parts.push_back(counted(difference.newFindings.size(), "new finding"));
  if (difference.exceededLdsLimit)
    parts.push_back(formatted("more LDS than the device's {} B", *difference.exceededLdsLimit));
  for (const auto& [name, before, after] : difference.changes) {
    std::string figure(name);
    std::ranges::replace(figure, '_', ' ');
    if (difference.isNew || difference.trend == Trend::Gone)
      parts.push_back(formatted("{} {}", figure, text(before.value ? before : after)));
    else
      parts.push_back(formatted("{} {} to {}", figure, text(before), text(after)));
  }
  if (!difference.formerTarget.empty())
    parts.push_back("was for " + difference.formerTarget);
  if (!difference.formerName.empty())
    parts.push_back("was " + shortenedName(difference.formerName));
  return llvm::join(parts, ", ");
}

} // namespace

void writeDifferences(llvm::raw_ostream& out, std::span<const Difference> differences,
                      bool asMarkdown, std::optional<size_t> width, bool comparesFindings) {
  Table table{{{"result"}, {"target"}, {"kernel"}, {"changes"}}};
  for (const Difference& difference : shown(differences))
    table.rows.push_back({wordFor(difference.trend), difference.target,
                          shortenedName(difference.name, width ? *width / 3 : SIZE_MAX),
                          describeChanges(difference)});
  if (!table.rows.empty()) {
    (asMarkdown ? writeMarkdown : writeAligned)(out, table);
    out << '\n';
  }
  Result added;
  std::set<std::tuple<std::string, unsigned, std::string>> sharedPlaces;
  for (const Difference& difference : differences)
    for (const Finding& finding : difference.newFindings)
      // A finding that several targets of a source share is listed once.
      if (finding.targets.empty() ||
          sharedPlaces.emplace(finding.location.file, finding.location.line, finding.message)
              .second)
        added.findings.push_back(finding);
  if (asMarkdown)
    writeFindingsMarkdown(out, added, /*showsAll=*/false);
  else
    writeFindings(out, added.findings, /*showsAll=*/false);
  llvm::ListSeparator separator;
  out << counted(differences.size(), "kernel") << ": ";
  for (size_t trend = 0; trend < kTrends.size(); ++trend)
    if (const size_t count = countOf(differences, trend); count != 0)
      out << separator << count << ' ' << kTrends.at(trend);
  out << (comparesFindings ? "\n"
                           : "; findings were not compared, since a saved report has none\n");
}

void writeDifferencesJson(llvm::raw_ostream& out, std::span<const Difference> differences,
                          bool comparesFindings) {
  writeJsonDocument(out, [&](JsonWriter& json) {
    json.attribute("schema", kJsonSchema);
    json.objects("kernels", shown(differences), [&](const Difference& difference) {
      json.text("name", difference.name);
      json.text("target", difference.target);
      json.text("file", difference.file);
      json.text("status", wordFor(difference.trend));
      json.attributeObject("changes", [&] {
        for (const FigureChange& change : difference.changes)
          json.attribute(change.figure, llvm::json::Array{change.before.value, change.after.value});
      });
      json.attributeObject("exact", [&] {
        for (const auto& [figure, before, after] : difference.changes)
          json.attribute(
              figure, llvm::json::Array{before.bound == Bound::Exact, after.bound == Bound::Exact});
      });
      json.textOrNull("former_name", difference.formerName);
      json.textOrNull("former_target", difference.formerTarget);
      json.attribute("exceeded_lds_limit", difference.exceededLdsLimit);
      json.objects("new_findings", difference.newFindings,
                   [&](const Finding& finding) { writeFinding(json, finding); });
    });
    json.attribute("findings_compared", comparesFindings);
    json.attributeObject("summary", [&] {
      for (size_t trend = 0; trend < kTrends.size(); ++trend)
        json.attribute(kTrends.at(trend), countOf(differences, trend));
    });
  });
}

} // namespace gcnregs::output
