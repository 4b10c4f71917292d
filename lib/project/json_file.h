#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/JSON.h>

#include <string>

namespace gcnregs::project {

/// Reads a file that gcnregs wrote, in which `key` is an array of objects. Each of those goes to
/// `takeItem`. The other keys are returned, with their arrays left empty. Throws an `Error` that
/// says that the file is no `what`.
llvm::json::Object readSavedFile(llvm::StringRef text, const std::string& path, llvm::StringRef key,
                                 std::string_view what,
                                 llvm::function_ref<void(const llvm::json::Object&)> takeItem);

} // namespace gcnregs::project
