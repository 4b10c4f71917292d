// Puts a fix into words, from its first edit and the line that the edit changes.

#include "model/fix_text.h"

#include "support/format.h"
#include "support/scanner.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>

namespace gcnregs {

std::string describe(const Fix& fix) {
  const auto& [place, size, replacement] = fix.edits.front();
  std::string text;
  if (size == 0) {
    std::vector<llvm::StringRef> instructions;
    for (const llvm::StringRef line : llvm::split(llvm::StringRef(replacement).trim(), '\n'))
      instructions.push_back(line.trim());
    text = "insert " + llvm::join(instructions, " and ");
  } else {
    const llvm::StringRef line = place.text;
    // The line may have block comments and, in CLRX, other statements before the one that changes.
    const std::string before =
        CommentScanner(Dialect::Cpp).codeOf(line.take_front(place.column - 1));
    const std::string changed =
        before.substr(before.rfind(';') + 1) + replacement +
        firstStatementOf(line.substr(place.column - 1 + size), Dialect::Llvm).str();
    llvm::SmallVector<llvm::StringRef> parts;
    llvm::SplitString(changed, parts);
    text = "write " + llvm::join(parts, " ");
  }
  return fix.edits.size() == 1
             ? text
             : formatted("{}, and make {}", text, counted(fix.edits.size() - 1, "more edit"));
}

} // namespace gcnregs
