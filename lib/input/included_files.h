#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include <map>

namespace gcnregs::input {

/// Returns the file system that included files are read from. It shows only regular files, because
/// reading a device or a pipe might never end, and it removes byte order marks. The texts in
/// `unsaved` hide the files of the same paths, and must outlive the result.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
includedFiles(const std::map<std::string, std::string>& unsaved = {});

/// A file system in which the files of `above` hide those of `below`.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
overlay(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> below,
        llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> above);

} // namespace gcnregs::input
