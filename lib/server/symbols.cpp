// Reads a source statement by statement, with the shared scanner. The first words of a statement
// tell whether it defines something. Metadata is YAML, in which only a kernel's name counts as a
// mention.

#include "server/symbols.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace gcnregs::server {
namespace {

/// Returns the kind of symbol that a directive defines with its first operand, if it defines one.
std::optional<SymbolKind> kindDefinedBy(llvm::StringRef directive) {
  return llvm::StringSwitch<std::optional<SymbolKind>>(directive.lower())
      .Cases({".set", ".equ", ".equiv", ".eqv", "define"}, SymbolKind::Name)
      .Case(".macro", SymbolKind::Macro)
      .Case(".kernel", SymbolKind::Label)
      .Default(std::nullopt);
}

bool isPreprocessorLine(llvm::StringRef afterHash) {
  return llvm::is_contained({"define", "undef", "if", "ifdef", "ifndef", "elif"},
                            afterHash.ltrim().take_while(isInWord));
}

class MentionFinder {
public:
  explicit MentionFinder(const Lines& lines) : lines(lines) {
    CommentScanner scanner(lines.dialect);
    for (; index < lines.size(); ++index) {
      std::string line = lines[index].str();
      if (llvm::StringRef rest = lines[index].ltrim();
          lines.dialect == Dialect::Llvm && rest.consume_front("#") && isPreprocessorLine(rest))
        line[line.find('#')] = ' ';
      code = scanner.codeOf(line);
      for (const llvm::StringRef statement : llvm::split(code, ';'))
        read(statement);
    }
  }

  std::vector<Mention> mentions;

private:
  void add(llvm::StringRef word, std::optional<SymbolKind> defines = {}) {
    const size_t byte = word.data() - code.data();
    // The descriptor of the kernel `k` is the symbol `k.kd`.
    word.consume_back(".kd");
    if (!word.empty() && !llvm::isDigit(word.front()) && (byte == 0 || code[byte - 1] != '\\'))
      mentions.push_back({lines[index].substr(byte, word.size()), index, byte, defines});
  }

  void read(llvm::StringRef statement) {
    const auto [mnemonic, operands] = statementAt(statement, 1, lines.dialect);
    if (mnemonic.starts_with(".end_amd") || mnemonic.ends_with("_metadata") ||
        mnemonic == ".amd_kernel_code_t") {
      block = mnemonic.starts_with(".end_amd") ? "" : mnemonic;
      return;
    }
    if (llvm::StringRef(block).ends_with("_metadata"))
      return readMetadata(statement);
    const llvm::StringRef labels = statement.take_front(mnemonic.data() - statement.data());
    for (const llvm::StringRef label : wordsOf(labels))
      add(label, labels.contains('\\') ? std::nullopt : std::optional(SymbolKind::Label));
    const bool isAssignment =
        operands.starts_with("=") && !operands.starts_with("==") && !mnemonic.contains('\\');
    // The fields of an `.amd_kernel_code_t` look like assignments.
    if (block.empty())
      for (const llvm::StringRef word : wordsOf(mnemonic))
        add(word, isAssignment ? std::optional(SymbolKind::Name) : std::nullopt);
    readOperands(mnemonic, operands);
  }

  void readOperands(llvm::StringRef mnemonic, llvm::StringRef operands) {
    const std::optional<SymbolKind> kind = kindDefinedBy(mnemonic);
    for (const llvm::StringRef word : wordsOf(operands)) {
      const llvm::StringRef before = operands.take_front(word.data() - operands.data()).rtrim();
      const bool isParameter = before.empty() ? mnemonic.starts_with_insensitive(".irp")
                                              : kind == SymbolKind::Macro && !before.ends_with("=");
      const llvm::StringRef after = operands.substr(word.end() - operands.data());
      // A modifier such as `offset:4`, and a macro's keyword argument such as `dst=1`, name no
      // symbol.
      const bool isKey = (after.starts_with(":") && before.count('[') == before.count(']')) ||
                         (!mnemonic.starts_with(".") && after.ltrim().starts_with("=") &&
                          !after.ltrim().starts_with("=="));
      const bool isWhole = !after.starts_with("\\");
      if (!isParameter && !isKey)
        add(word, before.empty() && isWhole ? kind : std::nullopt);
    }
  }

  void readMetadata(llvm::StringRef line) {
    const auto [key, value] = line.split(':');
    if (llvm::is_contained({".name", ".symbol"}, key.trim(" \t-")))
      add(value.ltrim(" \t\"'").take_while(isInWord));
  }

  const Lines& lines;
  size_t index = 0;
  std::string code;  ///< The current line without its comments.
  std::string block; ///< The directive that has opened the current block of metadata or fields.
};

} // namespace

std::vector<Mention> mentionsIn(const Lines& lines) { return MentionFinder(lines).mentions; }

} // namespace gcnregs::server
