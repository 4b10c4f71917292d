// Splits lines of source text into comments, strings, words and statements. The comments of LLVM's
// dialect are those of its AsmLexer with AMDGPU's settings, and those of CLRX are from its manual,
// "Assembler syntax". LLVM takes `#` for a comment only at the start of a statement. Anywhere else
// `#` is an error or a YAML comment, so the scanner always takes it for a comment.

#include "support/scanner.h"

#include <algorithm>

namespace gcnregs {
namespace {

bool startsLineComment(llvm::StringRef text, Dialect dialect) {
  return (dialect != Dialect::Cpp && text.starts_with("#")) ||
         (dialect != Dialect::Clrx && text.starts_with("//")) ||
         (dialect == Dialect::Llvm && text.starts_with(";"));
}

/// The length of the string that `text` starts with, or 1 if it starts with another character. A
/// string that is not closed ends with its line, and a quote in a character constant opens none.
size_t lengthOfToken(llvm::StringRef text) {
  for (const llvm::StringRef quote : {R"('"')", R"('\"')"})
    if (text.front() == '\'' && text.starts_with(quote))
      return quote.size();
  if (text.front() != '"')
    return 1;
  size_t end = 1;
  while (end < text.size() && text[end] != '"' && text[end] != '\n')
    end += text[end] == '\\' ? 2 : 1;
  return std::min(text.substr(end).starts_with("\"") ? end + 1 : end, text.size());
}

} // namespace

std::string CommentScanner::codeOf(llvm::StringRef line) {
  std::string code(line.size(), ' ');
  for (llvm::StringRef rest = line; !rest.empty();) {
    if (rest.consume_front(isInBlock ? "*/" : "/*")) {
      isInBlock = !isInBlock;
    } else if (isInBlock) {
      rest = rest.drop_front();
    } else if (startsLineComment(rest, dialect)) {
      break;
    } else {
      const size_t length = lengthOfToken(rest);
      std::copy_n(rest.begin(), length, code.begin() + (rest.data() - line.data()));
      rest = rest.drop_front(length);
    }
  }
  return code;
}

llvm::SmallVector<llvm::StringRef, 8> wordsOf(llvm::StringRef code) {
  llvm::SmallVector<llvm::StringRef, 8> words;
  while (!code.empty()) {
    const llvm::StringRef word = code.take_while(isInWord);
    if (!word.empty())
      words.push_back(word);
    code = code.drop_front(word.empty() ? lengthOfToken(code) : word.size());
  }
  return words;
}

llvm::StringRef firstStatementOf(llvm::StringRef text, Dialect dialect) {
  llvm::StringRef rest = text;
  while (!rest.empty() && rest.front() != '\n' && rest.front() != ';' && !rest.starts_with("/*") &&
         !startsLineComment(rest, dialect))
    rest = rest.drop_front(lengthOfToken(rest));
  return text.drop_back(rest.size()).rtrim();
}

WrittenStatement statementAt(llvm::StringRef line, unsigned column, Dialect dialect) {
  llvm::StringRef rest = firstStatementOf(line.substr(std::max(column, 1U) - 1), dialect);
  // In a macro's body, a label or a mnemonic may hold a parameter, as in `loop\@` or
  // `v_\op\()_f32`.
  auto isInName = [](char c) { return isInWord(c) || llvm::StringRef("\\()@").contains(c); };
  while (rest.ltrim().drop_while(isInName).starts_with(":"))
    rest = rest.drop_front(rest.find(':') + 1);
  rest = rest.ltrim();
  const llvm::StringRef mnemonic = rest.take_while(isInName);
  return {mnemonic, rest.substr(mnemonic.size()).trim()};
}

} // namespace gcnregs
