// Finds where a word is defined, and lists a document's symbols. The assembler is asked first,
// since it alone knows which of several definitions holds. If the assembler does not know the word,
// the text is searched.

#include "server/navigation.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

namespace gcnregs::server {
namespace {

/// Finds the numbered label that a word refers to. "1b" is the nearest "1:" above, and "1f" the
/// nearest below.
std::optional<lsp::Range> findNumberedLabel(const Lines& lines, const Cursor& cursor) {
  const llvm::StringRef number = llvm::StringRef(cursor.word).drop_back();
  const bool isAbove = cursor.word.ends_with('b');
  if (!isAbove && !cursor.word.ends_with('f'))
    return std::nullopt;
  for (size_t index = cursor.line - (isAbove ? 1 : 0); index < lines.size();
       isAbove ? --index : ++index)
    if (lines[index].ltrim().starts_with(number.str() + ":"))
      return lines.rangeOf(index, lines[index].find(number), number.size());
  return std::nullopt;
}

} // namespace

llvm::json::Value definitionAt(const Document& document, lsp::Position position,
                               Documents& documents) {
  const auto word = document.lines().wordAt(position);
  if (!word)
    return nullptr;
  const std::string& name = word->first.word;
  if (llvm::isDigit(name.front())) {
    const std::optional<lsp::Range> range = findNumberedLabel(Lines(document.text), word->first);
    return range ? documents.locationOf(document.path, *range) : nullptr;
  }
  // Only the assembler knows which of several definitions holds, or one that a macro makes.
  if (const std::optional<Location> place = documents.factsAt(document, word->first).definition;
      place && place->line != 0) {
    const std::string text = documents.textOf(place->file);
    const Lines lines(text);
    const size_t start = findWord(lines[place->line - 1], name);
    return documents.locationOf(place->file,
                                start == llvm::StringRef::npos
                                    ? lines.rangeOf(*place)
                                    : lines.rangeOf(place->line - 1, start, name.size()));
  }
  const std::optional<WrittenDefinition> written = findDefinition(document, name, documents);
  return written ? documents.locationOf(written->path, written->range) : nullptr;
}

std::optional<WrittenDefinition> findDefinition(const Document& document, llvm::StringRef word,
                                                const Documents& documents) {
  for (const std::string& path : Documents::filesAround(document)) {
    const std::string text = documents.textOf(path);
    if (!llvm::StringRef(text).contains(word))
      continue;
    const Lines lines(text, document.syntax);
    for (const Mention& mention : mentionsIn(lines))
      if (mention.defines && mention.word == word)
        return WrittenDefinition{
            path, mention.rangeIn(lines), *mention.defines,
            firstStatementOf(lines[mention.line].substr(mention.byte), lines.dialect).str()};
  }
  return std::nullopt;
}

llvm::json::Array symbolsOf(const Document& document) {
  static constexpr std::array kKinds{lsp::SymbolKind::Variable, lsp::SymbolKind::Function,
                                     lsp::SymbolKind::Key};
  const Lines lines = document.lines();
  llvm::json::Array symbols;
  llvm::StringSet<> seen;
  for (const Mention& mention : mentionsIn(lines))
    if (mention.defines && seen.insert(mention.word).second)
      symbols.push_back(llvm::json::Object{
          {"name", mention.word.str()},
          {"kind", static_cast<int>(kKinds.at(static_cast<size_t>(*mention.defines)))},
          {"location", llvm::json::Object{{"uri", ownedUri(document.uri)},
                                          {"range", mention.rangeIn(lines)}}}});
  return symbols;
}

} // namespace gcnregs::server
