#pragma once

// Converts between two kinds of position in a text. gcnregs counts lines and columns from 1, and
// columns in bytes. The protocol counts both from 0, and columns in UTF-16 units.

#include "model/cursor.h"
#include "support/scanner.h"

#include <llvm/Support/LSP/Protocol.h>

namespace gcnregs::server {

namespace lsp = llvm::lsp;

/// A view of a text's lines, without their line ends. The text must outlive this object.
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
  /// Returns the range from a location to the end of its statement.
  [[nodiscard]] lsp::Range rangeOf(const Location& location) const;
  /// Returns the symbol or the registers at a position, with their range. `Cursor::file` is left
  /// empty.
  [[nodiscard]] std::optional<std::pair<Cursor, lsp::Range>> wordAt(lsp::Position position) const;
  /// Searches upwards from the line `below` for the kernel's label, or for its `.kernel` directive
  /// in CLRX, and returns the index of that line.
  [[nodiscard]] std::optional<size_t> findKernel(llvm::StringRef name, size_t below) const;

  /// The column, counted from 1, of the mnemonic of the statement around a byte of a line.
  [[nodiscard]] unsigned mnemonicColumnAt(size_t index, size_t byte) const;

  const Dialect dialect;

private:
  llvm::SmallVector<llvm::StringRef, 0> all;
};

/// Maps the lines of one version of a text to those of the next, by finding the lines that the two
/// have in common at their start and at their end.
class LineMap {
public:
  LineMap(const Lines& before, const Lines& after);

  /// Returns the new index of a line. Returns nothing for a line within the changed part, unless
  /// the change keeps the number of lines.
  [[nodiscard]] std::optional<size_t> operator()(size_t index) const;

private:
  size_t sameAtStart = 0;
  /// The old text from line `endBefore` on equals the new text from line `endAfter` on.
  size_t endBefore;
  size_t endAfter;
};

/// The text with LF in place of each CR that no LF follows. The protocol takes such a CR for a line
/// end, and with LF there, LLVM counts the same lines.
std::string withoutBareCr(llvm::StringRef text);

/// Applies one change that an editor has sent. A change without a range replaces the whole text.
void applyChange(std::string& text, const lsp::TextDocumentContentChangeEvent& change);

/// Works like `StringRef::find`, but skips matches within a longer symbol.
size_t findWord(llvm::StringRef text, llvm::StringRef word, size_t from = 0);

/// Returns a URI as a JSON string that owns its text. LLVM's own conversion of a URI, or of any
/// type that holds one, only points into the URI.
llvm::json::Value ownedUri(const lsp::URIForFile& uri);

} // namespace gcnregs::server
