#include "driver/walk.h"

#include "input/format.h"

#include <llvm/Support/Path.h>

#include <algorithm>
#include <filesystem>

namespace gcnregs::driver {
namespace {

namespace fs = std::filesystem;

void walk(const fs::path& folder, llvm::function_ref<bool(const std::string&)> isExcluded,
          std::vector<std::string>& files, std::vector<Unchecked>& failures) {
  std::error_code error;
  std::vector<fs::directory_entry> entries;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error))
    if (!entry->path().filename().native().starts_with('.') && !isExcluded(entry->path()))
      entries.push_back(*entry);
  if (error)
    failures.push_back({folder, "", "cannot be read: " + error.message()});
  std::ranges::sort(entries, {}, [](const auto& entry) -> auto& { return entry.path().native(); });
  for (const fs::directory_entry& entry : entries) {
    // A link to a source that is gone gets its message when it is read.
    if (entry.is_regular_file(error) || (error && input::hasSourceExtension(entry.path().native())))
      files.push_back(llvm::sys::path::remove_leading_dotslash(entry.path().native()).str());
    else if (entry.is_directory(error) && !entry.is_symlink(error))
      walk(entry.path(), isExcluded, files, failures);
  }
}

} // namespace

std::vector<std::string> filesBelow(const std::string& folder,
                                    llvm::function_ref<bool(const std::string&)> isExcluded,
                                    std::vector<Unchecked>& failures) {
  std::vector<std::string> files;
  walk(folder, isExcluded, files, failures);
  return files;
}

} // namespace gcnregs::driver
