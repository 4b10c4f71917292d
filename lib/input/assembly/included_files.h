#pragma once

#include <llvm/Support/VirtualFileSystem.h>

namespace gcnregs::input {

/// The real file system, but with only its regular files, and without their byte order marks.
/// Reading a device or a pipe might never end.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> includedFiles();

} // namespace gcnregs::input
