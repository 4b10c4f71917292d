#pragma once

// Turns findings into an editor's diagnostics and code actions.

#include "server/documents.h"

namespace gcnregs::server {

/// Returns the document's diagnostics. For an included file, these are the findings that its
/// including sources have inside it.
llvm::json::Array diagnosticsOf(const Document& document, const Documents& documents);

llvm::json::Array actionsAt(const Document& document, lsp::Range range, Documents& documents);

} // namespace gcnregs::server
