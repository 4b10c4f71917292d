#pragma once

// Answers the requests that concern every mention of a symbol: references, highlights and renames.
// The symbol is a register's name, a macro or a label.

#include "server/documents.h"

namespace gcnregs::server {

llvm::json::Array referencesAt(const Document& document, lsp::Position position,
                               bool withDefinitions, const Documents& documents);

/// Returns the mentions of the word at a position, within the document itself. For a register or
/// its name, they include the other names of that register, and its plain number.
llvm::json::Array highlightsAt(const Document& document, lsp::Position position);

/// The edit that renames the symbol. Throws `Error` if that could change the code.
llvm::json::Value renameAt(const Document& document, lsp::Position position,
                           const std::string& newName, Documents& documents);

} // namespace gcnregs::server
