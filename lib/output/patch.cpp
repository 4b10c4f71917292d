// Writes the fixes of a source as a unified diff. Fixes only replace or add lines, so a short look
// ahead aligns the two texts, and no general diff algorithm is needed.

#include "output/patch.h"

#include "support/format.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

namespace gcnregs::output {
namespace {

using Lines = llvm::SmallVector<llvm::StringRef, 0>;

Lines linesOf(llvm::StringRef text) {
  Lines lines;
  for (; !text.empty(); text = text.substr(lines.back().size()))
    lines.push_back(text.take_front(std::min(text.find('\n'), text.size() - 1) + 1));
  return lines;
}

/// A line of a patch with its mark: ' ' if the line stays, '-' if it is removed, '+' if it is
/// added.
using Change = std::pair<char, llvm::StringRef>;

/// Aligns the lines of the two texts. Fixes only replace and add lines, so the texts agree again
/// soon after each difference.
std::vector<Change> changesOf(llvm::ArrayRef<llvm::StringRef> old,
                              llvm::ArrayRef<llvm::StringRef> fixed) {
  constexpr size_t kMostAdded = 32;
  std::vector<Change> changes;
  auto take = [&](char mark, llvm::ArrayRef<llvm::StringRef>& lines, size_t count) {
    for (const llvm::StringRef line : lines.take_front(count))
      changes.emplace_back(mark, line);
    lines = lines.drop_front(std::min(count, lines.size()));
  };
  while (!old.empty()) {
    const auto near = fixed.take_front(
        std::min(kMostAdded, fixed.size() - std::min(old.size(), fixed.size())) + 1);
    const size_t added = llvm::find(near, old.front()) - near.begin();
    if (added == near.size()) {
      take('-', old, 1);
      take('+', fixed, 1);
    } else {
      take('+', fixed, added);
      take(' ', old, 1);
      fixed = fixed.drop_front();
    }
  }
  take('+', fixed, fixed.size());
  return changes;
}

} // namespace

void writePatch(llvm::raw_ostream& out, const std::string& file, llvm::StringRef before,
                llvm::StringRef after) {
  constexpr size_t kContext = 3;
  const std::vector<Change> changes = changesOf(linesOf(before), linesOf(after));
  auto write = [&](char mark, llvm::StringRef line) {
    out << mark << line << (line.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
  };
  const char* nameEnd = file.find(' ') == std::string::npos ? "\n" : "\t\n";
  out << "--- " << file << nameEnd << "+++ " << file << nameEnd;
  size_t added = 0; // The number of lines that the earlier hunks have added.
  size_t removed = 0;
  for (size_t index = 0; index < changes.size(); ++index) {
    if (changes[index].first == ' ')
      continue;
    const size_t first = index - std::min(index, kContext);
    for (size_t next = index; next < changes.size() && next <= index + (2 * kContext); ++next)
      if (changes[next].first != ' ')
        index = next;
    const auto hunk =
        llvm::ArrayRef(changes).drop_front(first).take_front(index + kContext + 1 - first);
    const size_t adds = std::ranges::count(hunk, '+', &Change::first);
    const size_t removes = std::ranges::count(hunk, '-', &Change::first);
    out << formatted("@@ -{},{} +{},{} @@\n", first - added + 1, hunk.size() - adds,
                     first - removed + 1, hunk.size() - removes);
    for (const auto& [mark, line] : hunk)
      write(mark, line);
    added += adds;
    removed += removes;
  }
}

} // namespace gcnregs::output
