// Replaces a file by writing a temporary copy and renaming it, which takes effect in one step even
// if the process is killed. But the copy is a different file. If the original has something that
// the copy cannot be given, such as a second hard link, the original is overwritten in place
// instead.

#include "support/replace_file.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <csignal>
#include <map>

namespace gcnregs {
namespace {

namespace fs = llvm::sys::fs;

std::error_code writeAt(int file, size_t offset, llvm::StringRef bytes) {
  while (!bytes.empty()) {
    const ssize_t count = pwrite(file, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count < 0)
      return llvm::errnoAsErrorCode();
    offset += count;
    bytes = bytes.substr(count);
  }
  return {};
}

/// Returns a file's extended attributes, which include access control lists and security labels.
std::map<std::string, std::string> extendedAttributesOf(const char* path) {
  std::map<std::string, std::string> attributes;
  auto fetch = [](auto call) {
    std::string bytes(std::max<ssize_t>(call(nullptr, 0), 0), '\0');
    bytes.resize(std::clamp<ssize_t>(call(bytes.data(), bytes.size()), 0, std::ssize(bytes)));
    return bytes;
  };
  const std::string names =
      fetch([&](char* room, size_t size) { return listxattr(path, room, size); });
  for (const llvm::StringRef name : llvm::split(names, '\0'))
    if (!name.empty())
      attributes[name.str()] = fetch(
          [&](char* room, size_t size) { return getxattr(path, name.str().c_str(), room, size); });
  return attributes;
}

/// Gives the copy the original's owner, mode and attributes. Returns whether the two now differ
/// only in their contents.
bool makeAlike(int copy, const char* copyPath, const char* path, const fs::file_status& original) {
  if (original.getLinkCount() > 1 ||
      fs::changeFileOwnership(copy, original.getUser(), original.getGroup()))
    return false;
  const auto attributes = extendedAttributesOf(path);
  for (const auto& [name, value] : attributes)
    fsetxattr(copy, name.c_str(), value.data(), value.size(), 0);
  return !fs::setPermissions(copy, original.permissions()) &&
         extendedAttributesOf(copyPath) == attributes;
}

std::error_code overwrite(const char* path, llvm::StringRef contents) {
  // `IsVolatile` makes LLVM copy the file into memory. A mapping would change as the file is
  // written.
  const auto buffer = llvm::MemoryBuffer::getFile(path, false, true, /*IsVolatile=*/true);
  if (!buffer)
    return buffer.getError();
  const llvm::StringRef old = (*buffer)->getBuffer();
  int file = -1;
  if (const std::error_code error = fs::openFileForWrite(path, file, fs::CD_OpenExisting))
    return error;
  // The bytes beyond the old end are written first, so that a full disk shows before any old byte
  // is lost.
  std::error_code error = writeAt(file, old.size(), contents.substr(old.size()));
  if (!error) {
    error = writeAt(file, 0, contents.take_front(old.size()));
    if (error)
      std::ignore = writeAt(file, 0, old);
  }
  const std::error_code resized = fs::resize_file(file, error ? old.size() : contents.size());
  const std::error_code closed = fs::closeFile(file);
  if (error)
    return error;
  return resized ? resized : closed;
}

} // namespace

std::error_code replaceFile(const std::string& path, llvm::StringRef contents) {
  llvm::SmallString<128> target(path);
  fs::file_status old;
  const bool exists = !fs::status(path, old);
  if (exists && old.type() != fs::file_type::regular_file)
    return std::make_error_code(std::errc::operation_not_supported);
  if (const std::error_code error =
          exists ? fs::access(path, fs::AccessMode::Write) : std::error_code())
    return error;
  if (const std::error_code error = exists ? fs::real_path(path, target) : std::error_code())
    return error;

  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  const llvm::scope_exit deliver([&] { pthread_sigmask(SIG_SETMASK, &before, nullptr); });

  // The copy's name is short, however long the original's is. The name is made without the folder,
  // because LLVM would also replace any % in the folder's name.
  llvm::SmallString<128> name;
  fs::createUniquePath(".gcnregs-%%%%%%%%%%%%.tmp", name, /*MakeAbsolute=*/false);
  llvm::SmallString<128> copyPath(llvm::sys::path::parent_path(target));
  llvm::sys::path::append(copyPath, name);
  int copy = -1;
  if (const std::error_code error =
          fs::openFileForWrite(copyPath, copy, fs::CD_CreateNew, fs::OF_None, exists ? 0600 : 0666))
    return error;
  const bool canRename = !exists || makeAlike(copy, copyPath.c_str(), target.c_str(), old);
  std::error_code error = canRename ? writeAt(copy, 0, contents) : std::error_code();
  if (const std::error_code closed = fs::closeFile(copy); !error)
    error = closed;
  if (canRename && !error)
    error = fs::rename(copyPath, target);
  if (!canRename || error)
    std::ignore = fs::remove(copyPath);
  return canRename ? error : overwrite(target.c_str(), contents);
}

} // namespace gcnregs
