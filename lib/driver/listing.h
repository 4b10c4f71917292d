#pragma once

#include "analysis/analysis.h"
#include "input/module.h"
#include "model/annotation.h"

namespace gcnregs::driver {

/// Puts together what the analysis and the reader know of each instruction.
class Listings {
public:
  Listings(input::Module& module, isa::DecoderPool& decoders)
      : module(module), decoders(decoders) {}

  void add(const Kernel& kernel, const analysis::Analysis& analysis, bool abridges);
  /// Asks the reader for all lines at once. There is a report for each kernel that was added.
  std::vector<Annotation> finish(std::span<const KernelReport> reports);

private:
  input::Module& module;
  isa::DecoderPool& decoders;
  std::vector<Annotation> annotations;
  std::vector<Offset> offsets; ///< Of all rows, in order.
};

} // namespace gcnregs::driver
