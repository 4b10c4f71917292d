#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace gcnregs::input::clrx {

/// Reads one statement from left to right, passing over blanks. What must be there throws `Error`.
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

  /// Letters, digits, dots and underscores. Empty if there are none.
  llvm::StringRef peekWord();
  llvm::StringRef takeWord() { return takeBytes(peekWord().size()); }
  llvm::StringRef expectName();
  /// A string in either kind of quotes, with its escapes worked out.
  std::string expectString();

  [[noreturn]] void fail(std::string_view expected);

private:
  llvm::StringRef text;
};

bool isWordCharacter(char c);

/// Whether a list that is separated by spaces holds the word.
bool lists(llvm::StringRef list, llvm::StringRef word);

} // namespace gcnregs::input::clrx
