#pragma once

#include "analysis/values/value_domain.h"
#include "isa/decoder.h"

namespace gcnregs::analysis {

/// Some functions and all that they call, directly or not.
struct CalleeClosure : Summary {
  std::vector<const Function*> functions; ///< Callers first.
  std::vector<Instructions> ranges;       ///< In order, with each instruction once.
  std::vector<const FunctionSymbol*> openSymbols;
  unsigned instructions = 0;
};

/// Puts stretches in order, and leaves out what an earlier one covers.
std::vector<Instructions> withoutOverlaps(std::vector<Instructions> ranges);

/// The functions of one code object, for one wave size. Each is decoded and summarised when it is
/// first called, and all kernels share it.
class Program {
public:
  Program(const Code& code, const Hardware& hardware, unsigned waveSize, isa::Decoder& decoder)
      : code(code), hardware(hardware), waveSize(waveSize), decoder(decoder),
        codeEnds(code.functions.size()) {}

  /// Builds a kernel's own code, which is not kept here, and every callee that is still missing.
  std::unique_ptr<Function> buildKernel(const FunctionKey& key, std::span<const Offset> entries,
                                        std::span<const Offset> presumed);
  const CalleeClosure& calleesOf(const Function& function);

  /// Null if it has not been started. It may be unfinished, if it is a caller as well.
  [[nodiscard]] const Function* find(const FunctionKey& key) const;

  struct Extent {
    const FunctionSymbol* symbol = nullptr;
    Offset end = 0; ///< No instruction starts at or after it.
  };

  /// The symbol is null if the offset lies outside all code.
  Extent extentAt(std::int64_t offset);
  bool isCode(std::int64_t offset);
  /// Whether the place is code, and not the padding after it.
  bool startsInstruction(Offset offset);

  const Code& code;
  const Hardware& hardware;
  const unsigned waveSize;
  isa::Decoder& decoder;
  TargetSets targetSets;

private:
  std::map<FunctionKey, Function> functions;
  std::map<std::vector<const Function*>, CalleeClosure> closures;
  std::vector<std::optional<Offset>> codeEnds; ///< By symbol.
  Extent latest;
  unsigned finished = 0;
};

} // namespace gcnregs::analysis
