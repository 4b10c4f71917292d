// Maps the files that a commit changes to the sources that must be checked. It builds the include
// graph of the sources below the working folder, and follows it from each changed file to the
// outermost includers.
//
// Includes are found by scanning the text, not by assembling it, so that a commit does not wait for
// every kernel of the tree. An ambiguous include name adds no edge. The included file is then
// checked alone, which at worst gives a visible failure instead of a silent pass.

#include "driver/changed_files.h"

#include "driver/folder_walk.h"
#include "input/bytes.h"
#include "input/format.h"
#include "support/files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <filesystem>
#include <map>
#include <set>

namespace gcnregs::driver {
namespace {

/// An include directive: its whole line, and the file name between its quotes or angle brackets.
struct IncludeLine {
  llvm::StringRef directive;
  llvm::StringRef name;
};

std::vector<IncludeLine> includeLinesOf(llvm::StringRef text, bool isPreprocessed) {
  constexpr llvm::StringLiteral kWord = "include";
  std::vector<IncludeLine> found;
  for (size_t at = text.find(kWord); at != llvm::StringRef::npos;) {
    const size_t start = text.rfind('\n', at) + 1;
    const size_t end = text.find('\n', at);
    const llvm::StringRef mark = text.slice(start, at).trim();
    llvm::StringRef rest = text.slice(at + kWord.size(), end).ltrim();
    if ((mark == "." || (mark == "#" && isPreprocessed)) &&
        (rest.consume_front("\"") || rest.consume_front("<")))
      found.push_back(
          {text.slice(start, end), rest.take_until([](char c) { return c == '"' || c == '>'; })});
    at = text.find(kWord, end);
  }
  return found;
}

/// The sources below the working folder, and what they include. Paths are absolute.
class IncludeGraph {
public:
  IncludeGraph() {
    // Folders that cannot be listed are ignored, since they hold no file of the commit.
    std::vector<Unchecked> unlisted;
    std::vector<std::string> pending;
    for (const std::string& file : filesBelow(".", [](const auto&) { return false; }, unlisted)) {
      byName.emplace(llvm::sys::path::filename(file), absolutePath(file));
      if (input::hasSourceExtension(file))
        pending.push_back(absolutePath(file));
    }
    while (!pending.empty()) {
      const std::string file = std::move(pending.back());
      pending.pop_back();
      if (std::exchange(nodes[file].isRead, true))
        continue;
      readIncludes(file);
      llvm::append_range(pending, nodes[file].included);
    }
  }

  /// The sources that include `file`, directly or not, and that nothing includes in turn. If there
  /// are none, the result is `file` itself.
  std::vector<std::string> outermostSourcesOf(const std::string& file) {
    std::vector<std::string> found;
    for (const std::string& other : reachedFrom(file, &Node::includers))
      if (nodes[other].includers.empty())
        found.push_back(other);
    return found.empty() ? std::vector{file} : found;
  }

  /// Whether `file` is assembly for a CPU: it has includes, all of them were resolved, and neither
  /// the file nor anything that it includes holds AMD GPU code.
  bool isForCpu(const std::string& file) {
    return !nodes[file].included.empty() &&
           llvm::none_of(reachedFrom(file, &Node::included),
                         [&](const std::string& other) { return mayHoldGpuCode(other); });
  }

private:
  struct Node {
    bool isRead = false;
    std::set<std::string> included;
    std::set<std::string> includers;
    /// The offset and size of each include directive in this file that was resolved.
    std::vector<std::pair<size_t, size_t>> directives;
  };

  void readIncludes(const std::string& file) {
    const auto buffer = llvm::MemoryBuffer::getFile(file);
    if (!buffer)
      return;
    const llvm::StringRef text = (*buffer)->getBuffer();
    const bool isPreprocessed = file.ends_with(".S") || !input::hasSourceExtension(file);
    for (const auto& [directive, name] : includeLinesOf(text, isPreprocessed))
      if (const std::optional<std::string> other = resolve(name, file)) {
        nodes[file].included.insert(*other);
        nodes[file].directives.emplace_back(directive.data() - text.data(), directive.size());
        nodes[*other].includers.insert(file);
      }
  }

  /// Resolves an include name to the file beside the includer, or else to the only file in the tree
  /// whose path ends in that name. Returns nothing if no file or several files match.
  [[nodiscard]] std::optional<std::string> resolve(llvm::StringRef name,
                                                   const std::string& includer) const {
    std::string beside = absolutePath(std::filesystem::path(includer).parent_path() / name.str());
    if (llvm::sys::fs::is_regular_file(beside))
      return beside;
    const std::string ending = "/" + std::filesystem::path(name.str()).lexically_normal().string();
    std::vector<std::string> candidates;
    for (const auto& [key, path] :
         llvm::make_range(byName.equal_range(llvm::sys::path::filename(name).str())))
      if (path.ends_with(ending))
        candidates.push_back(path);
    return candidates.size() == 1 ? std::optional(candidates.front()) : std::nullopt;
  }

  std::set<std::string> reachedFrom(const std::string& file, std::set<std::string> Node::* edges) {
    std::set<std::string> reached{file};
    for (std::vector pending{file}; !pending.empty();) {
      const Node& node = nodes[pending.back()];
      pending.pop_back();
      for (const std::string& next : node.*edges)
        if (reached.insert(next).second)
          pending.push_back(next);
    }
    return reached;
  }

  bool mayHoldGpuCode(const std::string& file) {
    const auto buffer = llvm::MemoryBuffer::getFile(file);
    if (!buffer)
      return true;
    std::string text = (*buffer)->getBuffer().str();
    for (const auto& [offset, size] : nodes[file].directives)
      text.replace(std::min(offset, text.size()), size, size, ' ');
    return input::identify(input::asBytes(text), true).format != input::Format::Other;
  }

  std::multimap<std::string, std::string> byName;
  std::map<std::string, Node> nodes;
};

} // namespace

std::vector<std::string> filesAffectedBy(const std::vector<std::string>& changed) {
  IncludeGraph graph;
  const std::filesystem::path here = absolutePath(".");
  std::vector<std::string> files;
  std::set<std::string> seen;
  for (const std::string& path : changed) {
    const std::string own = absolutePath(path);
    for (const std::string& source : graph.outermostSourcesOf(own))
      if (seen.insert(source).second && !graph.isForCpu(source))
        files.push_back(
            source == own ? path : std::filesystem::path(source).lexically_relative(here).string());
  }
  return files;
}

} // namespace gcnregs::driver
