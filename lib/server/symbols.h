#pragma once

// Finds the names, macros and labels in a source's text. The text need not assemble. The search
// also covers code that conditions leave out, and the bodies of macros that nothing calls.

#include "server/text.h"

namespace gcnregs::server {

enum class SymbolKind : std::uint8_t { Name, Macro, Label };

/// One place where a word stands in the code.
struct Mention {
  llvm::StringRef word; ///< The word, as a slice of the text that was searched.
  size_t line = 0;      ///< Both `line` and `byte` count from 0.
  size_t byte = 0;
  std::optional<SymbolKind> defines = {}; ///< Set if the word is defined here.

  [[nodiscard]] lsp::Range rangeIn(const Lines& lines) const {
    return lines.rangeOf(line, byte, word.size());
  }
};

/// The words of a text that may be symbols, in order. Comments, numbers, the parameters of macros
/// and the keys of metadata are left out.
std::vector<Mention> mentionsIn(const Lines& lines);

} // namespace gcnregs::server
