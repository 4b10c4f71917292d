#pragma once

#include "analysis/cfg/analysis.h"
#include "input/elf/source_texts.h"
#include "input/module.h"
#include "model/annotation.h"

namespace gcnregs::annotate {

/// Puts together what the analysis and the reader know of each instruction.
class Listings {
public:
  /// `path` is that of the input. The sources that it was compiled from may lie beside it.
  Listings(input::Module& module, const std::string& path, isa::DecoderPool& decoders)
      : module(module), decoders(decoders), texts(path) {}

  void add(const Kernel& kernel, const analysis::Analysis& analysis, bool abridges);
  void addFigures(const Kernel& kernel, const analysis::Analysis& analysis);
  /// Asks the reader for all lines at once. There is a report for each kernel that was added.
  std::vector<Annotation> finish(std::span<const KernelReport> reports);

private:
  std::vector<Location> linesInInclude();

  std::optional<std::multimap<Offset, std::string>> labels; ///< Read for the first listing.
  input::Module& module;
  isa::DecoderPool& decoders;
  input::SourceTexts texts;
  std::vector<Annotation> annotations;
  std::vector<Offset> offsets; ///< Of all rows, in order.
};

} // namespace gcnregs::annotate
