// Completes the annotations from annotation.cpp with what only the reader of the input knows: each
// instruction's text, its labels and its source line. The lines of all kernels are looked up
// together, in `finish`.

#include "annotate/listing.h"

#include "annotate/annotation.h"
#include "annotate/source_view.h"
#include "annotate/value_groups.h"
#include "edit/redefinitions.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::annotate {

void Listings::add(const Kernel& kernel, const analysis::Analysis& analysis, bool abridges) {
  AnnotatedCode code = annotationOf(kernel, analysis, edit::Redefiner{module, decoders}, abridges);
  if (!labels)
    labels = module.labels();
  const FunctionSymbol* previous = nullptr;
  for (auto [row, site] : llvm::zip(code.annotation.rows, code.sites)) {
    const Offset offset = offsets.emplace_back(site.instruction->offset);
    const FunctionSymbol* function = module.code.functionAt(offset);
    if (std::exchange(previous, function) != function)
      row.symbol = function->name;
    row.offset = offset - function->start + function->headerSize;
    row.text = analysis.decoder->print(module.code.bytes.subspan(offset));
    // A compiler labels many places only for its debug information.
    if (!kernel.byCompiler || !row.label.empty())
      for (const auto& [place, name] : llvm::make_range(labels->equal_range(offset)))
        if (name != function->name && (!kernel.byCompiler || !name.starts_with(".Ltmp")))
          row.ownLabels.push_back(name);
    if (!row.label.empty() && row.symbol.empty() && !row.ownLabels.empty())
      row.label = row.ownLabels.back();
  }
  if (input::DebugInfo* debugInfo = module.debugInfo()) {
    SourceView view(code, *debugInfo, texts);
    groupValues(analysis, code, view.isEmpty() ? nullptr : &view);
    view.finish();
  } else {
    groupValues(analysis, code, nullptr);
  }
  annotations.push_back(std::move(code.annotation));
}

void Listings::addFigures(const Kernel& kernel, const analysis::Analysis& analysis) {
  AnnotatedCode code = figuresOf(kernel, analysis, edit::Redefiner{module, decoders});
  for (const analysis::Site site : code.sites)
    offsets.push_back(site.instruction->offset);
  annotations.push_back(std::move(code.annotation));
}

/// For each instruction, the outermost line of the edited file that leads to it, or no line.
std::vector<Location> Listings::linesInInclude() {
  std::vector<input::Query> queries;
  queries.reserve(offsets.size());
  for (const Offset offset : offsets)
    queries.push_back({&module.kernels.front(), offset});
  const std::string& file = module.texts[module.editedText].name;
  std::vector<Location> lines;
  for (const input::Place& place : module.locate(queries, decoders)) {
    unsigned& line = lines.emplace_back().line;
    if (place.location.file == file)
      line = place.location.line;
    for (const Note& step : place.context)
      if (step.location.file == file && step.kind != Note::Kind::Repetition)
        line = step.location.line;
  }
  return lines;
}

std::vector<Annotation> Listings::finish(std::span<const KernelReport> reports) {
  std::vector<Location> lines = module.editedText == 0 ? module.linesOf(offsets) : linesInInclude();
  auto line = lines.begin();
  for (auto [annotation, report] : llvm::zip(annotations, reports)) {
    annotation.kernel = report;
    for (Row& row : annotation.rows) {
      row.line = line->line;
      row.compiledFrom = std::move(line++->file);
    }
  }
  return std::move(annotations);
}

} // namespace gcnregs::annotate
