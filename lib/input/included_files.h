#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include <map>

namespace gcnregs::input {

/// The real file system, but with only its regular files, and without their byte order marks.
/// Reading a device or a pipe might never end. Unsaved texts come first, and have to outlive the
/// result.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
includedFiles(const std::map<std::string, std::string>& unsaved = {});

/// A file system in which the files of `above` hide those of `below`.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
overlay(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> below,
        llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> above);

} // namespace gcnregs::input
