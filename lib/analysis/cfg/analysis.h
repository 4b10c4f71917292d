#pragma once

// The entry point of the analysis: `Analyzer` finds the code that a kernel can reach, and
// `reportOf` turns the result into the kernel's register counts.

#include "analysis/cfg/program.h"
#include "gcnregs/model/report.h"
#include "model/kernel.h"

namespace gcnregs::analysis {

/// The code that a kernel can reach. The summary covers its callees too.
struct Analysis : Summary {
  /// False if LLVM cannot decode the kernel's processor. `body` is then empty.
  bool isDecoded = true;
  std::unique_ptr<const Function> body;
  std::vector<const Function*> functions; ///< The body, and then each callee after its callers.
  unsigned instructions = 0;
  isa::Decoder* decoder = nullptr;
  /// A second analysis of the kernel, which leaves out the presumed code (see presumed_code.h) that
  /// may belong to an unrelated function. It is null if the kernel has no such code.
  std::unique_ptr<const Analysis> beyondDoubt;

  [[nodiscard]] bool isExact() const;
  /// Whether the kernel calls an address that is not known, or a function outside its code object.
  [[nodiscard]] bool callsUnknownCode() const;
  /// The instructions that were not understood, have an undefined name as an operand, or branch out
  /// of the code.
  [[nodiscard]] Occurrences notUnderstood() const;
};

/// Analyses the kernels of one code object. The analyzer owns the functions that those kernels
/// call, so it has to outlive each `Analysis` that it returns.
class Analyzer {
public:
  explicit Analyzer(isa::DecoderPool& decoders) : decoders(decoders) {}

  Analysis analyze(const Kernel& kernel);

private:
  isa::DecoderPool& decoders;
  /// A program is kept for each code, decoder and setting of SRAM ECC.
  std::map<std::tuple<const Code*, const isa::Decoder*, Setting>, Program> programs;
};

/// Builds the report of a kernel's register counts and occupancy. The report's `lowerBounds` are in
/// the order of `Imprecision`, and the caller has yet to fill in their locations.
KernelReport reportOf(const Kernel& kernel, const Analysis& analysis);

} // namespace gcnregs::analysis
