// Finds the files to read when the user names a folder. The walk is recursive and sorts each folder
// by name, so that the order of results does not depend on the file system. This file also knows
// how ROCm installs its libraries: the links to a shared library, and the kernels kept beside it.

#include "driver/folder_walk.h"

#include "input/format.h"

#include <llvm/Support/Path.h>

#include <algorithm>
#include <filesystem>
#include <set>

namespace gcnregs::driver {
namespace {

namespace fs = std::filesystem;

/// Names that start with a dot are hidden, except .kpack, where ROCm keeps its libraries' GPU code.
bool isHidden(const fs::path& path) {
  return path.filename().native().starts_with('.') && path.filename() != ".kpack";
}

void walk(const fs::path& folder, llvm::function_ref<bool(const std::string&)> isExcluded,
          std::vector<std::string>& files, std::vector<Unchecked>& failures) {
  std::error_code error;
  std::vector<fs::directory_entry> entries;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error))
    if (!isHidden(entry->path()) && !isExcluded(entry->path()))
      entries.push_back(*entry);
  if (error)
    failures.push_back({folder, "", "cannot be read: " + error.message()});
  std::ranges::sort(entries, {}, [](const auto& entry) -> auto& { return entry.path().native(); });
  for (const fs::directory_entry& entry : entries) {
    // A dangling link with the name of GPU code is kept, so that reading it reports the error.
    const std::string& name = entry.path().native();
    if (entry.is_regular_file(error) ||
        (error && (input::hasSourceExtension(name) || input::hasGpuCodeExtension(name))))
      files.push_back(llvm::sys::path::remove_leading_dotslash(name).str());
    else if (entry.is_directory(error) && !entry.is_symlink(error))
      walk(entry.path(), isExcluded, files, failures);
  }
}

bool holdsTensileFiles(const fs::path& folder) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error))
    if (const std::string name = entry->path().filename();
        name.starts_with("Tensile") || name.starts_with("Kernels.so") || name.starts_with("gfx"))
      return true;
  return false;
}

} // namespace

// ROCm installs libNAME.so beside the folder NAME/library. Debian uses NAME/VERSION/library.
std::optional<std::string> tensileFolderOf(const std::string& library) {
  llvm::StringRef name = llvm::sys::path::filename(library).split('.').first;
  name.consume_front("lib");
  const fs::path own = fs::path(library).parent_path() / name.str();
  std::vector<fs::path> folders{own / "library"};
  std::error_code error;
  for (fs::directory_iterator entry(own, error);
       !name.empty() && !error && entry != fs::directory_iterator(); entry.increment(error))
    folders.push_back(entry->path() / "library");
  const auto found = std::ranges::find_if(folders, holdsTensileFiles);
  return found == folders.end() ? std::nullopt : std::optional(found->native());
}

void dropLibraryLinks(std::vector<Input>& inputs) {
  auto isLibrary = [](const Input& input) {
    const llvm::StringRef name = llvm::sys::path::filename(input.path);
    return !input.isNamed && (name.ends_with(".so") || name.contains(".so."));
  };
  std::set<std::pair<fs::path, const Options*>> libraries;
  std::error_code error;
  for (const Input& input : inputs)
    if (isLibrary(input) && !fs::is_symlink(input.path, error))
      libraries.emplace(fs::canonical(input.path, error), input.options.get());
  std::erase_if(inputs, [&](const Input& input) {
    return isLibrary(input) && fs::is_symlink(input.path, error) &&
           libraries.contains({fs::canonical(input.path, error), input.options.get()});
  });
}

std::vector<std::string> filesBelow(const std::string& folder,
                                    llvm::function_ref<bool(const std::string&)> isExcluded,
                                    std::vector<Unchecked>& failures) {
  std::vector<std::string> files;
  walk(folder, isExcluded, files, failures);
  return files;
}

} // namespace gcnregs::driver
