#pragma once

#include <llvm/Support/JSON.h>

#include <string>

namespace gcnregs::project {

/// A file that gcnregs wrote, in which `key` is an array of objects. Throws an `Error` that says
/// that the file is no `what`.
llvm::json::Object readSavedFile(llvm::StringRef text, const std::string& path, llvm::StringRef key,
                                 std::string_view what);

} // namespace gcnregs::project
