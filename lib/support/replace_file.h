#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <system_error>

namespace gcnregs {

/// Replaces a file's contents, or leaves the file as it was if that fails. A symbolic link is
/// followed. Hard links, the owner, the group, the mode and extended attributes are preserved.
/// Signals are blocked until the call is done.
std::error_code replaceFile(const std::string& path, llvm::StringRef contents);

} // namespace gcnregs
