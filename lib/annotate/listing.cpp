#include "annotate/listing.h"

#include "annotate/annotation.h"
#include "annotate/source_view.h"
#include "annotate/value_groups.h"
#include "edit/redefinitions.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::annotate {

void Listings::add(const Kernel& kernel, const analysis::Analysis& analysis, bool abridges) {
  AnnotatedCode code = annotationOf(kernel, analysis, edit::Redefiner{module, decoders}, abridges);
  const FunctionSymbol* previous = nullptr;
  for (auto [row, site] : llvm::zip(code.annotation.rows, code.sites)) {
    const Offset offset = offsets.emplace_back(site.instruction->offset);
    const FunctionSymbol* function = module.code.functionAt(offset);
    if (std::exchange(previous, function) != function)
      row.symbol = function->name;
    row.offset = offset - function->start + function->headerSize;
    row.text = analysis.decoder->print(module.code.bytes.subspan(offset));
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

std::vector<Annotation> Listings::finish(std::span<const KernelReport> reports) {
  std::vector<Location> lines = module.linesOf(offsets);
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
