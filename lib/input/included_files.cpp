// Provides the file system from which assemblers read included files. It wraps LLVM's real file
// system in a proxy that hides everything but regular files and removes byte order marks. An
// editor's unsaved texts are laid over the real files.

#include "input/included_files.h"

#include "support/text.h"

#include <llvm/Support/MemoryBuffer.h>

namespace gcnregs::input {
namespace {

namespace vfs = llvm::vfs;

class IncludedFile : public vfs::File {
public:
  IncludedFile(std::unique_ptr<vfs::File> file, bool mayBeUnsaved)
      : file(std::move(file)), mayBeUnsaved(mayBeUnsaved) {}

  llvm::ErrorOr<vfs::Status> status() override { return file->status(); }
  std::error_code close() override { return file->close(); }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine& name,
                                                               std::int64_t size, bool isTerminated,
                                                               bool isVolatile) override {
    auto buffer = file->getBuffer(name, size, isTerminated, isVolatile);
    // Buffers are identified by their addresses, so an unsaved text that is included twice needs a
    // separate copy each time.
    if (llvm::StringRef text = buffer ? (*buffer)->getBuffer() : "";
        text.consume_front(kByteOrderMark) || (buffer && mayBeUnsaved))
      return llvm::MemoryBuffer::getMemBufferCopy(text, name);
    return buffer;
  }

private:
  std::unique_ptr<vfs::File> file;
  bool mayBeUnsaved;
};

class IncludedFiles : public vfs::ProxyFileSystem {
public:
  IncludedFiles(llvm::IntrusiveRefCntPtr<vfs::FileSystem> files, bool hasUnsaved)
      : ProxyFileSystem(std::move(files)), hasUnsaved(hasUnsaved) {}

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine& path) override {
    if (const auto found = status(path); !found || !found->isRegularFile())
      return std::make_error_code(std::errc::no_such_file_or_directory);
    auto file = ProxyFileSystem::openFileForRead(path);
    if (!file)
      return file;
    return std::make_unique<IncludedFile>(std::move(*file), hasUnsaved);
  }

private:
  bool hasUnsaved;
};

} // namespace

llvm::IntrusiveRefCntPtr<vfs::FileSystem> overlay(llvm::IntrusiveRefCntPtr<vfs::FileSystem> below,
                                                  llvm::IntrusiveRefCntPtr<vfs::FileSystem> above) {
  // LLVM's overlay reads the working folder without a check, and so crashes if that is deleted. No
  // relative path leads anywhere then, so the root can take its place.
  if (!below->getCurrentWorkingDirectory())
    std::ignore = below->setCurrentWorkingDirectory("/");
  const auto both = llvm::makeIntrusiveRefCnt<vfs::OverlayFileSystem>(std::move(below));
  both->pushOverlay(std::move(above));
  return both;
}

llvm::IntrusiveRefCntPtr<vfs::FileSystem>
includedFiles(const std::map<std::string, std::string>& unsaved) {
  if (unsaved.empty())
    return llvm::makeIntrusiveRefCnt<IncludedFiles>(vfs::getRealFileSystem(), false);
  const auto texts = llvm::makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  for (const auto& [path, text] : unsaved)
    texts->addFile(path, 0, llvm::MemoryBuffer::getMemBuffer(text, path));
  return llvm::makeIntrusiveRefCnt<IncludedFiles>(overlay(vfs::getRealFileSystem(), texts), true);
}

} // namespace gcnregs::input
