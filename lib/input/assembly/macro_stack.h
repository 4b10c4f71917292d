#pragma once

#include "input/assembly/source_map.h"

namespace llvm {
class MCAsmParser;
} // namespace llvm

namespace gcnregs::input {

/// Asks LLVM's parser which macro calls and repetitions are open.
class MacroStack {
public:
  MacroStack(llvm::MCAsmParser& parser, SourceMap& sources) : parser(parser), sources(sources) {}

  /// Returns the positions of the open calls, innermost first. `statement` is the position of the
  /// statement being parsed.
  std::vector<Position> callsAt(Position statement);

private:
  llvm::SourceMgr candidates();

  llvm::MCAsmParser& parser;
  SourceMap& sources;
  /// The parser's position in each unfinished buffer, as of the last call of `callsAt`.
  std::vector<Position> open;
  unsigned knownBuffers = 0; ///< The number of buffers that existed at the last call of `callsAt`.
};

} // namespace gcnregs::input
