// Loads and caches the source files that DWARF names. Text that the compiler embedded is preferred,
// then the file at the recorded path. If DWARF has a checksum, a file must match it, and is also
// looked for beside the input and in the working folder.

#include "input/elf/source_texts.h"

#include "input/module.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace gcnregs::input {

SourceTexts::Text SourceTexts::read(const CompiledFile& file) const {
  constexpr std::uint64_t kLargestSource = 64 << 20;
  namespace path = llvm::sys::path;
  std::vector<std::string> places{file.path};
  // Look in other folders only if there is a checksum, since a file of the same name there may be a
  // different file.
  if (file.checksum)
    for (const llvm::StringRef folder : {path::parent_path(inputPath), llvm::StringRef()})
      places.push_back((folder + (folder.empty() ? "" : "/") + path::filename(file.path)).str());

  Text text{{}, {}, "was not found", nullptr};
  llvm::StringRef contents = file.text;
  for (const std::string& place : places) {
    llvm::sys::fs::file_status status;
    if (!contents.empty() || llvm::sys::fs::status(place, status) || !is_regular_file(status) ||
        status.getSize() > kLargestSource)
      continue;
    auto opened = llvm::MemoryBuffer::getFile(place);
    if (!opened)
      continue;
    text.buffer = std::move(*opened);
    if (file.checksum &&
        llvm::MD5::hash(llvm::arrayRefFromStringRef(text.buffer->getBuffer())) != *file.checksum)
      text.problem = "has changed since it was compiled";
    else
      contents = text.buffer->getBuffer();
  }
  if (!contents.empty()) {
    text.problem.clear();
    contents.consume_front(kByteOrderMark);
    text.contents = contents;
    contents.split(text.lines, '\n');
  }
  return text;
}

const SourceTexts::Text& SourceTexts::of(const CompiledFile& file) {
  const auto known = texts.find(&file);
  return known != texts.end() ? known->second : texts.emplace(&file, read(file)).first->second;
}

llvm::StringRef SourceTexts::lineAt(SourcePoint point) {
  if (point.line == 0 || point.line > of(*point.file).lines.size())
    return "";
  return of(*point.file).lines[point.line - 1].rtrim().take_front(kLongestQuotedLine);
}

} // namespace gcnregs::input
