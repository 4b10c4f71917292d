// Finds a symbol's places in the text of the files, so code that a condition leaves out is covered
// too. A symbol of an included file is looked for in every source of the project that includes that
// file. A macro can paste a name together, which no search of the text finds. A rename is therefore
// tried out first, and refused unless the source assembles to the same code.

#include "server/references.h"

#include "gcnregs/error.h"
#include "server/navigation.h"
#include "support/format.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

namespace gcnregs::server {
namespace {

/// The word at a position, if it can be a symbol.
std::string symbolAt(const Lines& lines, lsp::Position position) {
  for (const Mention& mention : mentionsIn(lines))
    if (const lsp::Range range =
            std::cmp_equal(mention.line, position.line) ? mention.rangeIn(lines) : lsp::Range();
        range.start != range.end && range.start <= position && position <= range.end)
      return mention.word.str();
  return "";
}

/// The registers that a word such as "v5" or "s[4:7]" stands for.
std::optional<NamedRegisters> numberedRegisters(llvm::StringRef word) {
  NamedRegisters registers{"", word.empty() ? ' ' : word.front()};
  const auto [first, last] = word.substr(1).trim("[]").split(':');
  unsigned end = 0;
  if (!llvm::StringRef("vas").contains(registers.file) || first.getAsInteger(10, registers.first) ||
      (last.empty() ? first : last).getAsInteger(10, end) || end < registers.first)
    return std::nullopt;
  registers.count = end - registers.first + 1;
  return registers;
}

bool isPlainSymbol(llvm::StringRef name) {
  return !name.empty() && llvm::all_of(name, isInWord) && !llvm::isDigit(name.front()) &&
         !numberedRegisters(name);
}

} // namespace

llvm::json::Array referencesAt(const Document& document, lsp::Position position,
                               bool withDefinitions, const Documents& documents) {
  const std::string word = symbolAt(document.lines(), position);
  llvm::json::Array locations;
  if (word.empty())
    return locations;
  for (const std::string& path : documents.scopeOf(document, word).files) {
    const std::string text = documents.textOf(path);
    const Lines lines(text, document.syntax);
    for (const Mention& mention : mentionsIn(lines))
      if (mention.word == word && (withDefinitions || !mention.defines))
        locations.push_back(documents.locationOf(path, mention.rangeIn(lines)));
  }
  return locations;
}

llvm::json::Array highlightsAt(const Document& document, lsp::Position position) {
  // The protocol's kinds of highlight. Editors give them different colours.
  constexpr int kAlias = 1;
  constexpr int kUse = 2;
  constexpr int kDefinition = 3;
  const Lines lines = document.lines();
  const auto found = lines.wordAt(position);
  llvm::json::Array highlights;
  if (!found)
    return highlights;
  const std::string& word = found->first.word;
  std::vector<NamedRegisters> own;
  llvm::copy_if(document.namedRegisters, std::back_inserter(own),
                [&](const NamedRegisters& named) { return named.name == word; });
  if (const std::optional<NamedRegisters> numbered = numberedRegisters(word))
    own.push_back(*numbered);
  auto isShared = [&](const NamedRegisters& other) {
    return llvm::any_of(own, [&](const NamedRegisters& one) {
      return one.file == other.file && one.first < other.first + other.count &&
             other.first < one.first + one.count;
    });
  };
  llvm::StringSet<> aliases;
  for (const NamedRegisters& named : document.namedRegisters)
    if (isShared(named))
      aliases.insert(named.name);

  for (const Mention& mention : mentionsIn(lines)) {
    llvm::StringRef spelled = mention.word;
    // The scanner ends the word of a range such as v[4:7] at the bracket.
    if (const llvm::StringRef rest = lines[mention.line].substr(mention.byte);
        rest.substr(1).starts_with("["))
      spelled = rest.take_front(rest.find(']') + 1);
    const std::optional<NamedRegisters> numbered = numberedRegisters(spelled);
    int kind = mention.defines ? kDefinition : kUse;
    if (spelled != word && (aliases.contains(spelled) || (numbered && isShared(*numbered))))
      kind = kAlias;
    else if (spelled != word)
      continue;
    highlights.push_back(llvm::json::Object{
        {"range", lines.rangeOf(mention.line, mention.byte, spelled.size())}, {"kind", kind}});
  }
  return highlights;
}

llvm::json::Value renameAt(const Document& document, lsp::Position position,
                           const std::string& newName, Documents& documents) {
  const std::string word = symbolAt(document.lines(), position);
  if (word.empty() || !findDefinition(document, word, documents))
    throw Error("only a name, a macro or a label whose definition is written out can be renamed");
  if (!isPlainSymbol(newName))
    throw Error("'" + newName + "' cannot be the name of a symbol");
  if (!document.isAssembled)
    throw Error(
        "the source has to assemble, so that the rename can be tried out; mend its errors first");

  llvm::json::Object changes;
  std::map<std::string, std::string> renamed;
  const SymbolScope scope = documents.scopeOf(document, word);
  for (const std::string& path : scope.files) {
    const std::string text = documents.textOf(path);
    const Lines lines(text, document.syntax);
    llvm::json::Array edits;
    std::string result;
    const char* copied = text.data();
    for (const Mention& mention : mentionsIn(lines)) {
      if (mention.word == newName)
        throw Error(formatted("'{}' is already used, at {}:{}", newName,
                              llvm::sys::path::filename(path).str(), mention.line + 1));
      if (mention.word != word)
        continue;
      edits.push_back(lsp::TextEdit{mention.rangeIn(lines), newName});
      result.append(std::exchange(copied, mention.word.end()), mention.word.begin())
          .append(newName);
    }
    if (edits.empty())
      continue;
    renamed[path] = result.append(copied, text.data() + text.size());
    changes[documents.uriOf(path)] = std::move(edits);
  }
  if (!documents.keepsCode({scope.sources.begin(), scope.sources.end()}, renamed))
    throw Error(
        formatted("with that name a source would assemble to other code, or not at all; '{}' "
                  "may be a word of the assembler, a macro may paste '{}' together, or a "
                  "header of the C preprocessor may define it",
                  newName, word));
  return llvm::json::Object{{"changes", std::move(changes)}};
}

} // namespace gcnregs::server
