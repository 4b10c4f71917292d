// Finds lines, words and statements in a document's text, and converts between byte columns and the
// protocol's UTF-16 columns. This file also applies an editor's changes to a text.

#include "server/text.h"

#include "support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <utility>

namespace gcnregs::server {
namespace {

/// Returns the number of UTF-16 units in the character that a UTF-8 byte starts, or 0 for a
/// continuation byte.
int unitsOf(char byte) {
  if ((byte & 0xc0) == 0x80)
    return 0;
  return (byte & 0xf8) == 0xf0 ? 2 : 1;
}

/// Splits the text at `separator`, and counts the pieces before the last that contain the word.
unsigned countEarlier(llvm::StringRef text, char separator, llvm::StringRef word) {
  unsigned count = 0;
  for (; text.contains(separator); text = text.split(separator).second)
    count += findWord(text.split(separator).first, word) != llvm::StringRef::npos ? 1 : 0;
  return count;
}

} // namespace

size_t findWord(llvm::StringRef text, llvm::StringRef word, size_t from) {
  size_t at = text.find(word, from);
  for (; at != llvm::StringRef::npos; at = text.find(word, at + 1))
    if (const size_t end = at + word.size();
        (at == 0 || !isInWord(text[at - 1])) && (end == text.size() || !isInWord(text[end])))
      break;
  return at;
}

std::string withoutBareCr(llvm::StringRef text) {
  std::string plain = text.str();
  for (size_t at = text.find('\r'); at != llvm::StringRef::npos; at = text.find('\r', at + 1))
    if (!text.substr(at + 1).starts_with("\n"))
      plain[at] = '\n';
  return plain;
}

void applyChange(std::string& text, const lsp::TextDocumentContentChangeEvent& change) {
  if (!change.range) {
    text = change.text;
    return;
  }
  const std::string plain = withoutBareCr(text);
  const Lines lines(plain);
  // A position past the end of its line, or of the text, means that end (LSP, "Position").
  auto offsetOf = [&](lsp::Position position) -> size_t {
    if (position.line < 0)
      return 0;
    return std::cmp_less(position.line, lines.size())
               ? lines[position.line].data() - plain.data() + lines.byteAt(position)
               : plain.size();
  };
  const size_t start = offsetOf(change.range->start);
  text.replace(start, std::max(offsetOf(change.range->end), start) - start, change.text);
}

Lines::Lines(llvm::StringRef text, Syntax syntax) : dialect(dialectOf(syntax)) {
  text.consume_front(kByteOrderMark);
  text.split(all, '\n');
}

lsp::Position Lines::positionOf(size_t index, size_t byte) const {
  int units = 0;
  for (const char c : (*this)[index].take_front(byte))
    units += unitsOf(c);
  return {static_cast<int>(index), units};
}

size_t Lines::byteAt(lsp::Position position) const {
  const llvm::StringRef line = (*this)[position.line];
  size_t byte = 0;
  for (int left = position.character; byte < line.size() && (left -= unitsOf(line[byte])) >= 0;)
    ++byte;
  return byte;
}

lsp::Range Lines::rangeOf(const Location& location) const {
  const size_t index = std::max(location.line, 1U) - 1;
  const llvm::StringRef line = (*this)[index];
  // Some errors lie at the end of their line, where a range would be too narrow to be seen.
  const bool isInLine = location.column != 0 && location.column <= line.size();
  const size_t start = isInLine ? location.column - 1 : line.size() - line.ltrim().size();
  const llvm::StringRef statement = firstStatementOf(line.substr(start), dialect);
  return {positionOf(index, start),
          statement.empty() ? endOf(index) : positionOf(index, start + statement.size())};
}

std::optional<std::pair<Cursor, lsp::Range>> Lines::wordAt(lsp::Position position) const {
  if (position.line < 0 || std::cmp_greater_equal(position.line, size()))
    return std::nullopt;
  const llvm::StringRef line = (*this)[position.line];
  const size_t byte = byteAt(position);
  size_t start = byte;
  while (start > 0 && isInWord(line[start - 1]))
    --start;
  llvm::StringRef word = line.substr(start).take_while(isInWord);
  std::string spelled = word.str();
  static const llvm::Regex half(R"(^v[0-9]+\.[lh]$)");
  if (half.match(word))
    spelled = word.drop_back(2);
  // Numbered registers are one word, as the disassembler spells them.
  static const llvm::Regex numbered(R"(([vas]|acc|ttmp)\[ *([0-9]+) *(: *([0-9]+) *)?\])");
  llvm::SmallVector<llvm::StringRef> parts;
  for (llvm::StringRef rest = line; numbered.match(rest, &parts);
       rest = line.substr(parts[0].end() - line.data()))
    if (parts[0].begin() <= line.data() + byte && line.data() + byte < parts[0].end()) {
      word = parts[0];
      spelled = (parts[1] == "acc" ? "a" : parts[1]).str() +
                (parts[4].empty() || parts[4] == parts[2]
                     ? parts[2].str()
                     : ("[" + parts[2] + ":" + parts[4] + "]").str());
    }
  start = word.data() - line.data();
  const llvm::StringRef before = line.take_front(start);
  if (word.empty() || before.ends_with("\\")) // A macro's parameter is no symbol.
    return std::nullopt;
  const unsigned mnemonicColumn = mnemonicColumnAt(position.line, start);
  return std::pair(Cursor{"", static_cast<unsigned>(position.line) + 1, spelled,
                          countEarlier(before.substr(before.rfind(';') + 1), ',', word),
                          countEarlier(before, ';', word),
                          mnemonicColumn == start + 1 ? mnemonicColumn : 0},
                   rangeOf(position.line, start, word.size()));
}

unsigned Lines::mnemonicColumnAt(size_t index, size_t byte) const {
  const std::string code = CommentScanner(dialect).codeOf((*this)[index]);
  const auto start = static_cast<unsigned>(llvm::StringRef(code).rfind(';', byte) + 1);
  const llvm::StringRef mnemonic = statementAt(code, start + 1, dialect).mnemonic;
  return static_cast<unsigned>(mnemonic.empty() ? byte : mnemonic.data() - code.data()) + 1;
}

std::optional<size_t> Lines::findKernel(llvm::StringRef name, size_t below) const {
  for (size_t index = std::min(below + 1, size()); index-- > 0;) {
    llvm::StringRef line = (*this)[index].ltrim();
    if (line.consume_front(".kernel") ? findWord(line.ltrim(), name) == 0
                                      : line.consume_front(name) && line.ltrim().starts_with(":"))
      return index;
  }
  return std::nullopt;
}

LineMap::LineMap(const Lines& before, const Lines& after)
    : endBefore(before.size()), endAfter(after.size()) {
  while (sameAtStart < std::min(endBefore, endAfter) && before[sameAtStart] == after[sameAtStart])
    ++sameAtStart;
  for (;
       std::min(endBefore, endAfter) > sameAtStart && before[endBefore - 1] == after[endAfter - 1];
       --endBefore)
    --endAfter;
}

std::optional<size_t> LineMap::operator()(size_t index) const {
  if (index < sameAtStart || endBefore == endAfter)
    return index;
  return index >= endBefore ? std::optional(index - endBefore + endAfter) : std::nullopt;
}

llvm::json::Value ownedUri(const lsp::URIForFile& uri) { return uri.uri().str(); }

} // namespace gcnregs::server
