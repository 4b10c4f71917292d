// Reads and writes whole files, and turns each failure into an `Error` that names the file. All
// writes go through `replaceFile`, so that a failed write leaves the old contents in place.

#include "support/files.h"

#include "gcnregs/error.h"
#include "support/replace_file.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <array>

namespace gcnregs {
namespace {

namespace fs = llvm::sys::fs;

/// Reads a pipe or a device to its end. Such a stream may never end, so its size is limited.
std::unique_ptr<llvm::MemoryBuffer> readStream(fs::file_t stream, const std::string& path) {
  constexpr size_t kChunk = 1 << 16;
  constexpr size_t kMostBytes = 1 << 30;
  std::string bytes;
  for (size_t count = 1; count != 0;) {
    if (bytes.size() + kChunk > kMostBytes)
      throw Error(path + ": it is a stream of 1 GiB or more; save it as a file");
    std::array<char, kChunk> chunk;
    llvm::Expected<size_t> read = fs::readNativeFile(stream, chunk);
    if (!read)
      throw Error(path + ": cannot be read: " + llvm::toString(read.takeError()));
    count = *read;
    bytes.append(chunk.data(), count);
  }
  return llvm::MemoryBuffer::getMemBufferCopy(bytes);
}

} // namespace

std::string absolutePath(const std::string& path) {
  llvm::SmallString<128> absolute(path);
  std::ignore = fs::make_absolute(absolute);
  llvm::sys::path::remove_dots(absolute, /*remove_dot_dot=*/true);
  return std::string(absolute);
}

std::optional<std::string> nearestFolderWith(llvm::StringRef folder,
                                             std::initializer_list<llvm::StringRef> names) {
  for (; !folder.empty(); folder = llvm::sys::path::parent_path(folder))
    for (const llvm::StringRef name : names)
      if (fs::exists(folder + "/" + name))
        return folder.str();
  return std::nullopt;
}

bool holdsData(const std::string& path) {
  std::uint64_t size = 0;
  return !fs::file_size(path, size) && size != 0;
}

std::unique_ptr<llvm::MemoryBuffer> readFile(const std::string& path) {
  if (path == "-")
    return readStream(fs::getStdinHandle(), "standard input");
  if (int stream = -1; !fs::is_regular_file(path) && !fs::openFileForRead(path, stream)) {
    const llvm::scope_exit close([&] { std::ignore = fs::closeFile(stream); });
    return readStream(stream, path);
  }
  auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer)
    throw Error(path + ": cannot be read: " + buffer.getError().message());
  return std::move(*buffer);
}

void writeFile(const std::string& path, llvm::StringRef contents) {
  if (const std::error_code error = replaceFile(path, contents))
    throw Error(path + ": cannot be written: " + error.message());
}

void rewriteFile(const std::string& path, llvm::StringRef expected, llvm::StringRef contents) {
  if (contents == expected)
    return;
  if (readFile(path)->getBuffer() != expected)
    throw Error(path + ": it was changed while it was being checked, and is left as it is");
  writeFile(path, contents);
}

} // namespace gcnregs
