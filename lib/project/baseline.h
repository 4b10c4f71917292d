#pragma once

#include "gcnregs/model/report.h"

#include <llvm/ADT/StringRef.h>

#include <array>
#include <map>

namespace gcnregs::project {

/// The findings that a tree is known to have. They are told by their file, kernel, target, rule
/// and figures, so lines may move and messages may be reworded.
class Baseline {
public:
  /// An empty one. Files are named from the folder of `path`.
  explicit Baseline(const std::string& path);
  /// Throws `Error` if the text is no baseline.
  Baseline(const std::string& path, llvm::StringRef text);

  /// A source that does not assemble was not checked, so that finding is never taken.
  void add(const Finding& finding);
  /// Adds the entries of `old` that this one lacks.
  void keep(const Baseline& old) { counts.insert(old.counts.begin(), old.counts.end()); }
  /// Takes the known findings out of the result. Each entry serves once.
  void filter(Result& result);

  [[nodiscard]] std::string text() const;

private:
  using Key = std::array<std::string, 5>;

  [[nodiscard]] Key keyOf(const Finding& finding) const;

  std::string folder;
  std::map<Key, std::int64_t> counts;
};

} // namespace gcnregs::project
