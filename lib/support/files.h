#pragma once

#include <llvm/Support/MemoryBuffer.h>

#include <memory>
#include <optional>
#include <string>

namespace gcnregs {

/// Returns the absolute path, without any "." or "..". Symbolic links are not followed.
std::string absolutePath(const std::string& path);

/// Whether the file exists and is not empty, so that writing it would lose something.
bool holdsData(const std::string& path);

/// Reads a file, or standard input for "-". On failure, throws an `Error` that names the file.
std::unique_ptr<llvm::MemoryBuffer> readFile(const std::string& path);

/// Creates a file or replaces it as `replaceFile` does. Throws an `Error` that names the file.
void writeFile(const std::string& path, llvm::StringRef contents);

/// Writes like `writeFile`, but throws `Error` if the file no longer holds `expected`. Does nothing
/// if `contents` equals `expected`.
void rewriteFile(const std::string& path, llvm::StringRef expected, llvm::StringRef contents);

/// The nearest folder, from the absolute path `folder` upwards, that holds an entry with one of the
/// names.
std::optional<std::string> nearestFolderWith(llvm::StringRef folder,
                                             std::initializer_list<llvm::StringRef> names);

} // namespace gcnregs
