#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace gcnregs::input::clrx {

/// Reads one statement from left to right, skipping blanks. The `expect` functions throw `Error` if
/// the expected text does not come next.
class Cursor {
public:
  explicit Cursor(llvm::StringRef text) : text(text) {}

  llvm::StringRef rest() { return text = text.ltrim(); }
  bool atEnd() { return rest().empty(); }
  /// Whether `token` comes next with no blank before it.
  [[nodiscard]] bool touches(llvm::StringRef token) const { return text.starts_with(token); }
  bool take(llvm::StringRef token);
  llvm::StringRef takeBytes(size_t count);
  void expect(llvm::StringRef token);
  void expectEnd();

  /// Returns the run of letters, digits, dots, dollar signs and underscores that comes next,
  /// without consuming it. The run may be empty.
  llvm::StringRef peekWord();
  llvm::StringRef takeWord() { return takeBytes(peekWord().size()); }
  llvm::StringRef expectName();
  /// Reads a string in single or double quotes, and resolves its escape sequences.
  std::string expectString();

  [[noreturn]] void fail(std::string_view expected);

private:
  llvm::StringRef text;
};

bool isWordCharacter(char c);

/// Whether a list that is separated by spaces holds the word.
bool lists(llvm::StringRef list, llvm::StringRef word);

} // namespace gcnregs::input::clrx
