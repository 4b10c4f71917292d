#pragma once

#include <llvm/Support/JSON.h>

#include <string>

namespace gcnregs::project {

/// The objects in the array `key` of a file that gcnregs wrote. Throws an `Error` that says that
/// the file is no `what`.
std::vector<llvm::json::Object> readSavedObjects(llvm::StringRef text, const std::string& path,
                                                 llvm::StringRef key, std::string_view what);

} // namespace gcnregs::project
