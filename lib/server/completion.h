#pragma once

#include "server/documents.h"

namespace gcnregs::server {

/// Offers the words that can stand at a position. It remembers each target's mnemonics and
/// directives.
class Completer {
public:
  llvm::json::Array completionsAt(const Document& document, lsp::Position position,
                                  const Documents& documents);

private:
  struct Vocabulary {
    std::vector<std::string> mnemonics;
    std::vector<std::string> directives;
  };

  const Vocabulary& vocabularyOf(const std::string& target);

  std::map<std::string, Vocabulary> byTarget;
};

} // namespace gcnregs::server
