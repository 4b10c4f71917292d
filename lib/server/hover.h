#pragma once

#include "server/documents.h"

namespace gcnregs::server {

/// Describes the register, name, instruction or macro at a position. Returns null if nothing is
/// known.
llvm::json::Value hoverAt(const Document& document, lsp::Position position, Documents& documents);

} // namespace gcnregs::server
