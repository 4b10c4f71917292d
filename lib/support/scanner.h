#pragma once

// The one scanner for the comments and words of a source's text. It serves all code that looks at
// a line without assembling it: fixes, suppression comments, hints on errors, and the editor.

#include "gcnregs/options.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <string>

namespace gcnregs {

/// The languages whose comments the scanner knows. All three have `/* */`. A comment to the end of
/// the line starts with `;`, `//` or `#` for LLVM, with `#` for CLRX, and with `//` for C++.
enum class Dialect : std::uint8_t { Llvm, Clrx, Cpp };

constexpr Dialect dialectOf(Syntax syntax) {
  return syntax == Syntax::Clrx ? Dialect::Clrx : Dialect::Llvm;
}

/// Takes the lines of one text in order, and tells their code from their comments.
class CommentScanner {
public:
  explicit CommentScanner(Dialect dialect) : dialect(dialect) {}

  /// Returns the next line with blanks in place of its comments, so that all columns stay the same.
  std::string codeOf(llvm::StringRef line);
  /// Whether the lines so far have left a block comment open.
  [[nodiscard]] bool isInBlockComment() const { return isInBlock; }

private:
  Dialect dialect;
  bool isInBlock = false;
};

/// Whether the character can be a part of a symbol, a mnemonic, a directive or a number.
constexpr bool isInWord(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '.' || c == '$';
}

/// Returns the words of some code, as slices of `code`. Words inside strings are left out.
llvm::SmallVector<llvm::StringRef, 8> wordsOf(llvm::StringRef code);

/// The start of `text`, up to its first comment, line end or separator of statements. Blanks at the
/// end are cut off.
llvm::StringRef firstStatementOf(llvm::StringRef text, Dialect dialect);

/// The parts of a line that make one statement, without any comment.
struct WrittenStatement {
  llvm::StringRef mnemonic;
  llvm::StringRef operands;
};

/// The statement that starts at a column, which counts from 1. Any labels there are passed over.
WrittenStatement statementAt(llvm::StringRef line, unsigned column, Dialect dialect);

} // namespace gcnregs
