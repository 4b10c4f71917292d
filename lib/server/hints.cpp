// Turns annotations into inlay hints and code lenses. Their texts are made once for each check and
// stored by line, so an edit only has to renumber them.

#include "server/hints.h"

#include "output/annotate/annotation_header.h"
#include "output/annotate/annotation_text.h"
#include "output/report/kernels.h"
#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>

#include <map>
#include <utility>

namespace gcnregs::server {
namespace {

std::string titleOf(const Annotation& annotation) {
  const KernelReport& kernel = annotation.kernel;
  const Live live = kernel.live.value_or(Live());
  auto countOf = [&](unsigned named, unsigned held, std::string_view noun) {
    return formatted("{}{} ({} live)", kernel.referenced.exact ? "" : "at least ",
                     counted(named, noun), held);
  };
  std::string title =
      formatted("{}: {}", kernel.target, countOf(kernel.referenced.vgprs, live.vgprs, "VGPR"));
  if (kernel.referenced.agprs != 0)
    title += ", " + countOf(kernel.referenced.agprs, live.agprs, "AGPR");
  title += ", " + countOf(kernel.referenced.sgprs, live.sgprs, "SGPR");
  if (kernel.occupancy)
    title += "; " + output::describeOccupancy(kernel);
  if (const std::optional<Headroom>& headroom = annotation.headroom;
      headroom && headroom->obstacles.empty()) {
    const std::vector<std::string> advice = output::adviceOf(annotation);
    title += ": " + llvm::join(std::span(advice).last(headroom->moves.size() + 1), "; ");
  }
  return validUtf8(title);
}

} // namespace

Hints::Hints(std::span<const Annotation> annotations, const Lines& lines, bool isSource) {
  struct Mark {
    Live live;
    bool hasAgprs = false;
    bool isPeak = false;
    std::optional<LdsUse> lds;
  };
  std::map<size_t, Mark> marks;
  for (const Annotation& annotation : annotations) {
    const size_t first =
        annotation.rows.empty() ? 0 : std::max(annotation.rows.front().line, 1U) - 1;
    if (const std::optional<size_t> label = lines.findKernel(annotation.kernel.name, first);
        label || isSource)
      titles.emplace_back(label.value_or(first), titleOf(annotation));
    for (const auto [index, row] : llvm::enumerate(annotation.rows)) {
      if (row.line == 0)
        continue;
      Mark& mark = marks[row.line - 1];
      mark.live.raiseTo(row.live);
      mark.hasAgprs |= annotation.kernel.referenced.agprs != 0;
      mark.isPeak |= index == annotation.peakRow;
      output::merge(mark.lds, row.lds);
    }
  }
  for (const auto& [line, mark] : marks)
    labels.emplace_back(line, formatted("live {} v,{} {} s{}{}", mark.live.vgprs,
                                        mark.hasAgprs ? formatted(" {} a,", mark.live.agprs) : "",
                                        mark.live.sgprs, mark.isPeak ? ", peak" : "",
                                        mark.lds ? "; " + output::describe(*mark.lds) : ""));
}

void Hints::follow(const LineMap& map) {
  for (ByLine* texts : {&labels, &titles})
    for (auto& [line, text] : std::exchange(*texts, {}))
      if (const std::optional<size_t> moved = map(line))
        texts->emplace_back(*moved, std::move(text));
}

void Hints::writeInlays(const Lines& lines, lsp::Range range, llvm::json::OStream& json) const {
  json.arrayBegin();
  for (const auto& [line, label] : labels) {
    const lsp::Position end = lines.endOf(line);
    if (end < range.start || range.end < end)
      continue;
    json.objectBegin();
    json.attributeObject("position", [&] {
      json.attribute("line", end.line);
      json.attribute("character", end.character);
    });
    json.attribute("label", llvm::StringRef(label));
    json.attribute("paddingLeft", true);
    json.objectEnd();
  }
  json.arrayEnd();
}

llvm::json::Array Hints::lenses() const {
  llvm::json::Array all;
  for (const auto& [line, title] : titles)
    all.push_back(
        llvm::json::Object{{"range", lsp::Range(lsp::Position(static_cast<int>(line)))},
                           {"command", llvm::json::Object{{"title", title}, {"command", ""}}}});
  return all;
}

} // namespace gcnregs::server
