#pragma once

#include <llvm/ADT/StringRef.h>

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace gcnregs::driver {

/// Some sources on disk, and the files that they include. All paths are absolute.
class IncludeGraph {
public:
  /// Reads the sources among `files`. An include may name any of `files`.
  explicit IncludeGraph(const std::vector<std::string>& files);
  /// The graph of all files in and below a folder.
  static IncludeGraph below(const std::string& folder);

  /// The sources that include `file`, directly or not, and that nothing includes in turn. If there
  /// are none, the result is `file` itself.
  std::vector<std::string> outermostSourcesOf(const std::string& file);
  /// `file` itself, and all that it includes, directly or not.
  std::set<std::string> filesReadBy(const std::string& file) {
    return reachedFrom(file, &Node::included);
  }

  /// Whether `file` is assembly for a CPU: it has includes, all of them were resolved, and neither
  /// the file nor anything that it includes holds AMD GPU code.
  bool isForCpu(const std::string& file);

private:
  struct Node {
    bool isRead = false;
    std::set<std::string> included;
    std::set<std::string> includers;
    /// The offset and size of each include directive in this file that was resolved.
    std::vector<std::pair<size_t, size_t>> directives;
  };

  void readIncludes(const std::string& file);
  [[nodiscard]] std::optional<std::string> resolve(llvm::StringRef name,
                                                   const std::string& includer) const;
  std::set<std::string> reachedFrom(const std::string& file, std::set<std::string> Node::* edges);
  bool mayHoldGpuCode(const std::string& file);

  std::multimap<std::string, std::string> byName;
  std::map<std::string, Node> nodes;
};

} // namespace gcnregs::driver
