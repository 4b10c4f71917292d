#pragma once

// `Program` builds and owns the functions of one code object, so that a callee is analysed only
// once however many kernels call it.

#include "analysis/values/value_domain.h"
#include "isa/decoder.h"

namespace gcnregs::analysis {

/// The functions that some code calls, directly or through other calls, with their combined
/// summary.
struct CalleeClosure : Summary {
  /// Each function comes before its callees, except in recursion.
  std::vector<const Function*> functions;
  /// The functions' instructions, sorted by offset. Shared instructions appear only once.
  std::vector<Instructions> ranges;
  std::vector<const FunctionSymbol*> openSymbols;
  unsigned instructions = 0;
};

/// Sorts runs of instructions by offset, and trims from each run the instructions that an earlier
/// run covers.
std::vector<Instructions> withoutOverlaps(std::vector<Instructions> ranges);

/// The functions of one code object, for one wave size. A function is decoded and summarised when
/// the first call to it is found, and all kernels then share the result.
class Program {
public:
  Program(const Code& code, const Hardware& hardware, unsigned waveSize, isa::Decoder& decoder)
      : code(code), hardware(hardware), waveSize(waveSize), decoder(decoder),
        codeEnds(code.functions.size()) {}

  /// Builds and returns a kernel's own code, which the caller owns. Any callee that has not been
  /// built yet is built too, and is kept in the program.
  std::unique_ptr<Function> buildKernel(const FunctionKey& key, std::span<const Offset> entries,
                                        std::span<const Offset> presumed);
  const CalleeClosure& calleesOf(const Function& function);

  /// Returns the function with this key, or null if its building has not started. The function may
  /// be unfinished if it is waiting for one of its own callees to be built.
  [[nodiscard]] const Function* find(const FunctionKey& key) const;

  struct Extent {
    const FunctionSymbol* symbol = nullptr;
    Offset end = 0; ///< No instruction of the symbol starts at or after this offset.
  };

  /// Returns the symbol that contains `offset`, and where that symbol's code ends. The symbol is
  /// null if the offset lies outside all code.
  Extent extentAt(std::int64_t offset);
  bool isCode(std::int64_t offset);
  /// Whether an instruction can start at `offset`: the offset lies in code, and not in the padding
  /// after the code.
  bool startsInstruction(Offset offset);

  const Code& code;
  const Hardware hardware; ///< The chip in the mode that the code's target states.
  const unsigned waveSize;
  isa::Decoder& decoder;
  TargetSets targetSets;

private:
  std::map<FunctionKey, Function> functions;
  std::map<std::vector<const Function*>, CalleeClosure> closures;
  /// For each symbol, its `Extent::end`, once that has been computed.
  std::vector<std::optional<Offset>> codeEnds;
  Extent latest;
  unsigned finished = 0;
};

} // namespace gcnregs::analysis
