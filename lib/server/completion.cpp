// Offers completions. The start of a statement takes a mnemonic, a macro or a directive of the
// kernel's descriptor, and any later word takes a name or a label. Only words that start with what
// has been typed are sent.

#include "server/completion.h"

#include "input/assembly/descriptor_directives.h"
#include "isa/llvm_target.h"
#include "isa/mnemonics.h"
#include "server/symbols.h"
#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/StringSet.h>

namespace gcnregs::server {

namespace {

/// Whether a comment is open after `before`, which is the start of the line with the index `line`.
bool isInComment(const Lines& lines, int line, llvm::StringRef before) {
  CommentScanner scanner(lines.dialect);
  for (size_t index = 0; index < lines.size() && std::cmp_less(index, line); ++index)
    scanner.codeOf(lines[index]);
  return scanner.codeOf(before.str() + "x").ends_with(" ");
}

lsp::CompletionItemKind completionKindOf(SymbolKind kind) {
  return kind == SymbolKind::Name ? lsp::CompletionItemKind::Variable
                                  : lsp::CompletionItemKind::Reference;
}

} // namespace

const Completer::Vocabulary& Completer::vocabularyOf(const std::string& target) {
  const auto [entry, isNew] = byTarget.try_emplace(target);
  if (!isNew)
    return entry->second;
  if (const Target resolved = resolveDevice(target).target;
      !isa::obstacleToDecoding(*resolved.processor))
    entry->second = {isa::mnemonicsOf(*resolved.processor),
                     input::descriptorDirectivesOf(resolved)};
  return entry->second;
}

llvm::json::Array Completer::completionsAt(const Document& document, lsp::Position position,
                                           const Documents& documents) {
  using Kind = lsp::CompletionItemKind;
  const Lines lines = document.lines();
  const size_t end = lines.byteAt(position);
  const llvm::StringRef before = lines[position.line].take_front(end);
  size_t start = end;
  while (start > 0 && isInWord(before[start - 1]))
    --start;
  const llvm::StringRef typed = before.substr(start);
  llvm::json::Array items;
  if (isInComment(lines, position.line, before))
    return items;

  llvm::StringSet<> offered;
  auto offer = [&](llvm::StringRef word, Kind kind, llvm::StringRef detail = "") {
    if (!word.starts_with_insensitive(typed) || !offered.insert(word).second)
      return;
    llvm::json::Object item{
        {"label", word.str()},
        {"kind", static_cast<int>(kind)},
        {"textEdit", lsp::TextEdit{lines.rangeOf(position.line, start, typed.size()), word.str()}}};
    if (!detail.empty())
      item["detail"] = validUtf8(detail);
    items.push_back(std::move(item));
  };

  const bool startsStatement = lines.mnemonicColumnAt(position.line, start) > start;
  if (!startsStatement)
    for (const NamedRegisters& named : document.namedRegisters)
      offer(named.name, Kind::Variable, formatted("{}{}", named.file, named.first));
  for (const std::string& path : Documents::filesAround(document)) {
    const std::string text = documents.textOf(path);
    const Lines own(text, document.syntax);
    for (const Mention& mention : mentionsIn(own))
      if (startsStatement && mention.defines == SymbolKind::Macro)
        offer(mention.word, Kind::Function,
              firstStatementOf(own[mention.line].substr(mention.byte), own.dialect));
      else if (!startsStatement && mention.defines && mention.defines != SymbolKind::Macro)
        offer(mention.word, completionKindOf(*mention.defines));
  }
  if (!startsStatement)
    return items;
  for (const std::string& target : document.targets) {
    const Vocabulary& vocabulary = vocabularyOf(target);
    for (const std::string& mnemonic : vocabulary.mnemonics)
      offer(mnemonic, Kind::Keyword);
    if (document.syntax == Syntax::Llvm)
      for (const std::string& directive : vocabulary.directives)
        offer(directive, Kind::Field);
  }
  return items;
}

} // namespace gcnregs::server
