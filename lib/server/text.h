#pragma once

// Places in a text. We count lines from 1 and columns in bytes. The protocol counts both from 0,
// and columns in UTF-16 units.

#include "model/cursor.h"
#include "support/scanner.h"

#include <llvm/Support/LSP/Protocol.h>

namespace gcnregs::server {

namespace lsp = llvm::lsp;

/// The lines of a text that lies elsewhere, without their ends.
class Lines {
public:
  explicit Lines(llvm::StringRef text, Syntax syntax = Syntax::Llvm);

  /// `index` counts from 0. A line past the end is empty.
  [[nodiscard]] llvm::StringRef operator[](size_t index) const {
    return index < all.size() ? all[index].rtrim('\r') : "";
  }
  [[nodiscard]] size_t size() const { return all.size(); }
  [[nodiscard]] lsp::Position positionOf(size_t index, size_t byte) const;
  [[nodiscard]] lsp::Position endOf(size_t index) const {
    return positionOf(index, (*this)[index].size());
  }
  [[nodiscard]] size_t byteAt(lsp::Position position) const;
  [[nodiscard]] lsp::Range rangeOf(size_t index, size_t byte, size_t bytes) const {
    return {positionOf(index, byte), positionOf(index, byte + bytes)};
  }
  /// From a location to the end of its statement.
  [[nodiscard]] lsp::Range rangeOf(const Location& location) const;
  /// The symbol or the registers at a position, with their range. Their file is left empty.
  [[nodiscard]] std::optional<std::pair<Cursor, lsp::Range>> wordAt(lsp::Position position) const;
  /// The nearest line, from `below` upwards, that has a kernel's label or CLRX's `.kernel`.
  [[nodiscard]] std::optional<size_t> findKernel(llvm::StringRef name, size_t below) const;

  /// The column, counted from 1, of the mnemonic of the statement around a byte of a line.
  [[nodiscard]] unsigned mnemonicColumnAt(size_t index, size_t byte) const;

  const Dialect dialect;

private:
  llvm::SmallVector<llvm::StringRef, 0> all;
};

/// Follows lines from one version of a text to another, as far as the two start and end alike.
class LineMap {
public:
  LineMap(const Lines& before, const Lines& after);

  /// Nothing for a line that was changed, unless the change keeps the number of lines.
  [[nodiscard]] std::optional<size_t> operator()(size_t index) const;

private:
  size_t sameAtStart = 0;
  size_t endBefore; ///< From these lines on the two are alike.
  size_t endAfter;
};

/// The text with LF in place of each CR that no LF follows. The protocol takes such a CR for a line
/// end, and with LF there, LLVM counts the same lines.
std::string withoutBareCr(llvm::StringRef text);

/// Applies one change that an editor has sent. A change without a range replaces the whole text.
void applyChange(std::string& text, const lsp::TextDocumentContentChangeEvent& change);

/// As `StringRef::find`, but not within a longer symbol.
size_t findWord(llvm::StringRef text, llvm::StringRef word, size_t from = 0);

/// LLVM's own JSON for a URI, and for all that holds one, only points into the URI.
llvm::json::Value ownedUri(const lsp::URIForFile& uri);

} // namespace gcnregs::server
