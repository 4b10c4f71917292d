#include "driver/listing.h"

#include "analysis/annotation.h"

namespace gcnregs::driver {

void Listings::add(const Kernel& kernel, const analysis::Analysis& analysis,
                   const KernelReport& report) {
  Annotation& annotation = annotations.emplace_back(annotationOf(kernel, analysis));
  annotation.kernel = report;
  isa::Decoder& decoder = decoders.get(kernel.processor(), kernel.waveSize);
  const Function* function = nullptr;
  for (size_t index = 0; index < annotation.rows.size(); ++index) {
    const Offset offset = offsets.emplace_back(analysis.graph.steps[index].offset);
    Row& row = annotation.rows[index];
    if (function == nullptr || offset >= function->limit) {
      function = module.code.functionAt(offset);
      row.symbol = function->name;
    }
    row.offset = offset - function->start + function->headerSize;
    row.text = decoder.print(module.code.bytes.subspan(offset));
  }
}

std::vector<Annotation> Listings::finish() {
  std::vector<Location> lines = module.linesOf(offsets);
  auto line = lines.begin();
  for (Annotation& annotation : annotations) {
    for (Row& row : annotation.rows) {
      row.line = line->line;
      row.compiledFrom = std::move(line++->file);
    }
  }
  return std::move(annotations);
}

} // namespace gcnregs::driver
