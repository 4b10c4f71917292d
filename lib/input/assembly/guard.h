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

/// Stops LLVM's assembler before it spends minutes or gigabytes on a source.
class Guard {
public:
  Guard(llvm::MCAsmParser& parser, SourceMap& sources, const Options& limits);

  // Each returns whether the run may go on.
  bool admitStatement();
  /// The lexer stands after the directive's name, and is left there.
  bool admitDirective(llvm::StringRef name, Position position);
  bool admitSymbol(const llvm::MCSymbol& symbol);
  /// At the end of the text, when all symbols have their values.
  bool admitLayout();

  /// Ends the run at the next statement, with no fault of its own.
  void stop() { isStopped = true; }

  std::string refusal; ///< Which limit was passed, if one was.

private:
  using Operands = std::array<const llvm::MCExpr*, 2>; ///< Null where omitted.

  /// A directive that makes as many bytes as it is told to.
  struct Data {
    std::string directive;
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
  std::uint64_t repeated = 0; ///< The lines that repetitions have asked for.
  std::uint64_t bytes = 0;
  std::vector<Data> laterData;  ///< Their size rests on a symbol that comes later.
  unsigned lastNest = 0;        ///< The last expansion that was searched for repetitions.
  std::uint64_t nestRounds = 1; ///< How often the repetition in it will come.
  bool isStopped = false;
};

} // namespace gcnregs::input
