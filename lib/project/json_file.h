#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/JSON.h>

#include <string>

namespace gcnregs::project {

/// Reads a JSON file that gcnregs wrote, in which `key` is an array of objects. Each of those
/// objects is passed to `takeItem`. Returns the top-level object with all of its arrays left empty.
/// If the text has another form, throws an `Error` that names `what` as the expected kind of file.
llvm::json::Object readSavedFile(llvm::StringRef text, const std::string& path, llvm::StringRef key,
                                 std::string_view what,
                                 llvm::function_ref<void(const llvm::json::Object&)> takeItem);

} // namespace gcnregs::project
