// Finds includes by scanning the text of each source, and not by assembling it, so that a commit or
// an editor does not wait for every kernel of the tree. An ambiguous include name adds no edge. The
// included file is then checked alone, which at worst gives a visible failure instead of a silent
// pass.

#include "driver/include_graph.h"

#include "driver/folder_walk.h"
#include "input/bytes.h"
#include "input/format.h"
#include "support/files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <filesystem>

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

} // namespace

IncludeGraph::IncludeGraph(const std::vector<std::string>& files) {
  std::vector<std::string> pending;
  for (const std::string& file : files) {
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

IncludeGraph IncludeGraph::below(const std::string& folder) {
  std::vector<Unchecked>
      unlisted; // The sources in a folder that cannot be listed cannot be checked either.
  return IncludeGraph(filesBelow(folder, [](const auto&) { return false; }, unlisted));
}

std::vector<std::string> IncludeGraph::outermostSourcesOf(const std::string& file) {
  std::vector<std::string> found;
  for (const std::string& other : reachedFrom(file, &Node::includers))
    if (nodes[other].includers.empty())
      found.push_back(other);
  return found.empty() ? std::vector{file} : found;
}

bool IncludeGraph::isForCpu(const std::string& file) {
  return !nodes[file].included.empty() &&
         llvm::none_of(reachedFrom(file, &Node::included),
                       [&](const std::string& other) { return mayHoldGpuCode(other); });
}

void IncludeGraph::readIncludes(const std::string& file) {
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
std::optional<std::string> IncludeGraph::resolve(llvm::StringRef name,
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

std::set<std::string> IncludeGraph::reachedFrom(const std::string& file,
                                                std::set<std::string> Node::* edges) {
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

bool IncludeGraph::mayHoldGpuCode(const std::string& file) {
  const auto buffer = llvm::MemoryBuffer::getFile(file);
  if (!buffer)
    return true;
  std::string text = (*buffer)->getBuffer().str();
  for (const auto& [offset, size] : nodes[file].directives)
    text.replace(std::min(offset, text.size()), size, size, ' ');
  return input::identify(input::asBytes(text), true).format != input::Format::Other;
}

} // namespace gcnregs::driver
