#pragma once

#include "driver/workspace.h"

#include <llvm/Support/raw_ostream.h>

#include <cstdio>

namespace gcnregs::server {

/// Speaks the Language Server Protocol until the editor leaves. Returns whether the editor asked
/// for a shutdown first. The caller must not have read from `in`, because the server turns its
/// buffering off.
bool serve(driver::Workspace& workspace, std::FILE* in, llvm::raw_ostream& out,
           std::string_view version);

} // namespace gcnregs::server
