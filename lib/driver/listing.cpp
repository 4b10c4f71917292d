#include "driver/listing.h"

#include "analysis/annotation.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::driver {

void Listings::add(const Kernel& kernel, const analysis::Analysis& analysis, bool abridges) {
  Annotation& annotation = annotations.emplace_back(annotationOf(kernel, analysis, abridges));
  isa::Decoder& decoder = decoders.get(kernel.processor(), kernel.waveSize);
  const FunctionSymbol* function = nullptr;
  for (Row& row : annotation.rows) {
    const Offset offset = offsets.emplace_back(row.offset);
    if (function == nullptr || offset >= function->limit) {
      function = module.code.functionAt(offset);
      row.symbol = function->name;
    }
    row.offset = offset - function->start + function->headerSize;
    row.text = decoder.print(module.code.bytes.subspan(offset));
  }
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

} // namespace gcnregs::driver
