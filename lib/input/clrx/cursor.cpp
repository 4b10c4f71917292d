// Scans the words, tokens and strings of one CLRX statement. A `Cursor` is only a view of the text
// that remains, so a parser can look ahead by copying it.

#include "input/clrx/cursor.h"

#include "gcnregs/error.h"
#include "support/format.h"

#include <llvm/ADT/StringExtras.h>

namespace gcnregs::input::clrx {
namespace {

/// Reads an escape sequence and returns its character. `text` starts after the backslash.
char takeEscape(llvm::StringRef& text) {
  const unsigned radix = text.consume_front("x") ? 16 : 8;
  const llvm::StringRef digits = text.take_front(radix == 16 ? 2 : 3).take_while([&](char c) {
    return llvm::hexDigitValue(c) < radix;
  });
  unsigned value = 0;
  if (digits.getAsInteger(radix, value) && !text.empty()) {
    const size_t known = llvm::StringRef("abtnvfr").find(text.front());
    value = known == llvm::StringRef::npos ? text.front() : '\a' + known;
  }
  text = text.substr(std::max<size_t>(digits.size(), 1));
  return static_cast<char>(value);
}

} // namespace

bool isWordCharacter(char c) { return llvm::isAlnum(c) || c == '_' || c == '.' || c == '$'; }

bool lists(llvm::StringRef list, llvm::StringRef word) {
  return llvm::is_contained(llvm::split(list, ' '), word);
}

bool Cursor::take(llvm::StringRef token) {
  if (!text.ltrim().starts_with(token))
    return false;
  text = rest().substr(token.size());
  return true;
}

llvm::StringRef Cursor::takeBytes(size_t count) {
  const llvm::StringRef taken = rest().take_front(count);
  text = text.substr(count);
  return taken;
}

void Cursor::expect(llvm::StringRef token) {
  if (!take(token))
    fail("'" + token.str() + "'");
}

void Cursor::expectEnd() {
  if (!atEnd())
    fail("the end of the statement");
}

llvm::StringRef Cursor::peekWord() { return rest().take_while(isWordCharacter); }

llvm::StringRef Cursor::expectName() {
  if (peekWord().empty() || llvm::isDigit(text.front()))
    fail("a name");
  return takeWord();
}

std::string Cursor::expectString() {
  if (!rest().starts_with("\"") && !text.starts_with("'"))
    fail("a string");
  const llvm::StringRef quote = takeBytes(1);
  std::string value;
  while (!text.consume_front(quote)) {
    if (text.empty())
      fail("a closing quote");
    const char c = text.front();
    text = text.drop_front();
    value += c == '\\' ? takeEscape(text) : c;
  }
  return value;
}

void Cursor::fail(std::string_view expected) {
  throw Error(
      formatted("expected {}{}", expected,
                atEnd() ? "" : formatted(", and not '{}'", text.take_front(30).rtrim().str())));
}

} // namespace gcnregs::input::clrx
