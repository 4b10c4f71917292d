#pragma once

#include "analysis/cfg/analysis.h"
#include "input/elf/source_texts.h"
#include "input/module.h"
#include "model/annotation.h"

namespace gcnregs::annotate {

/// Builds the annotations of a module's kernels, by combining what the analysis and the reader know
/// about each instruction.
class Listings {
public:
  /// `path` is the input's path. It is needed because the sources that the input was compiled from
  /// may lie beside it.
  Listings(input::Module& module, const std::string& path, isa::DecoderPool& decoders)
      : module(module), decoders(decoders), texts(path) {}

  void add(const Kernel& kernel, const analysis::Analysis& analysis, bool abridges);
  void addFigures(const Kernel& kernel, const analysis::Analysis& analysis);
  /// Asks the reader for the lines of all rows at once, and returns the annotations. `reports` must
  /// have an entry for each added kernel, in the same order.
  std::vector<Annotation> finish(std::span<const KernelReport> reports);

private:
  std::vector<Location> linesInInclude();

  /// The module's labels, which are read when the first kernel is added.
  std::optional<std::multimap<Offset, std::string>> labels;
  input::Module& module;
  isa::DecoderPool& decoders;
  input::SourceTexts texts;
  std::vector<Annotation> annotations;
  /// The offset of each row's instruction, for all annotations in order.
  std::vector<Offset> offsets;
};

} // namespace gcnregs::annotate
