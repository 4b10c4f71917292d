#pragma once

#include "analysis/cfg/program.h"
#include "gcnregs/model/report.h"
#include "model/kernel.h"

namespace gcnregs::analysis {

/// The code that a kernel can reach. The summary covers its callees too.
struct Analysis : Summary {
  bool isDecoded = true; ///< If not, LLVM lacks the processor, and the body is empty.
  std::unique_ptr<const Function> body;
  std::vector<const Function*> functions; ///< The body, and then each callee after its callers.
  unsigned instructions = 0;
  isa::Decoder* decoder = nullptr;
  /// The same without the code that may belong to an unrelated function, if there is any.
  std::unique_ptr<const Analysis> beyondDoubt;

  [[nodiscard]] bool isExact() const;
  /// Whether the kernel calls an address that is not known, or a function outside its code object.
  [[nodiscard]] bool callsUnknownCode() const;
  /// The instructions that were not understood, have a stray name, or branch out of the code.
  [[nodiscard]] Occurrences notUnderstood() const;
};

/// Analyses the kernels of one code object, which share its functions. It has to outlive each
/// result.
class Analyzer {
public:
  explicit Analyzer(isa::DecoderPool& decoders) : decoders(decoders) {}

  Analysis analyze(const Kernel& kernel);

private:
  isa::DecoderPool& decoders;
  std::map<std::pair<const Code*, const isa::Decoder*>, Program> programs;
};

/// Its lower bounds are in the order of `Imprecision`, and are yet to be located.
KernelReport reportOf(const Kernel& kernel, const Analysis& analysis);

} // namespace gcnregs::analysis
