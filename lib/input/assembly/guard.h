#pragma once

#include "gcnregs/options.h"
#include "input/assembly/source_map.h"

#include <array>

namespace llvm {
class MCAsmParser;
class MCExpr;
class MCSymbol;
} // namespace llvm

namespace gcnregs::input {

struct DataDirective;

/// Stops LLVM's assembler before it spends minutes or gigabytes on a source.
class Guard {
public:
  Guard(llvm::MCAsmParser& parser, SourceMap& sources, const Options& limits);

  // Each `admit` function returns whether the assembler may continue.
  bool admitStatement();
  /// Checks a directive. The lexer must stand after the directive's name, and is left there.
  bool admitDirective(llvm::StringRef name, Position position);
  bool admitSymbol(const llvm::MCSymbol& symbol);
  /// Checks the source before layout. Call this at the end of the text, when all symbols have their
  /// values.
  bool admitLayout();

  /// Ends the run at the next statement, without setting `refusal`.
  void stop() { isStopped = true; }

  /// A message that names the exceeded limit, or empty if no limit was exceeded.
  std::string refusal;

private:
  /// The first two operands of a directive. An omitted operand is null.
  using Operands = std::array<const llvm::MCExpr*, 2>;

  /// A directive such as `.fill` or `.space`, whose operands say how many bytes it emits.
  struct Data {
    const DataDirective* directive = nullptr;
    Operands operands;
    bool isCode = false;
  };

  bool refuse(std::string reason);
  bool goOn();
  Operands previewOperands(Position position);
  bool admitRepetition(Position position);
  bool admitData(const Data& data);
  bool admitAllSymbols();

  llvm::MCAsmParser& parser;
  SourceMap& sources;
  const Options& limits;
  std::uint64_t statements = 0;
  /// An estimate of the statements that repetitions and large fills in code amount to.
  std::uint64_t repeated = 0;
  std::uint64_t bytes = 0;
  /// The directives whose size depends on a symbol that is defined later.
  std::vector<Data> laterData;
  unsigned lastNest = 0; ///< The last expanded buffer in which a nested repetition was found.
  /// An estimate of how often the repetition in `lastNest` will be expanded.
  std::uint64_t nestRounds = 1;
  bool isStopped = false;
};

} // namespace gcnregs::input
