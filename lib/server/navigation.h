#pragma once

#include "server/documents.h"
#include "server/symbols.h"

namespace gcnregs::server {

/// The location that defines the name, macro or label at a position, or null if none is known.
llvm::json::Value definitionAt(const Document& document, lsp::Position position,
                               Documents& documents);

/// A definition as it stands in a file.
struct WrittenDefinition {
  std::string path;
  lsp::Range range;
  SymbolKind kind = SymbolKind::Name;
  std::string text; ///< The statement, from the defined word on.
};

/// The first definition of a word in the files that are assembled with the document.
std::optional<WrittenDefinition> findDefinition(const Document& document, llvm::StringRef word,
                                                const Documents& documents);

/// The names, macros and labels that the document defines.
llvm::json::Array symbolsOf(const Document& document);

} // namespace gcnregs::server
