#include "output/build_files.h"

#include "support/format.h"

#include <llvm/ADT/SmallVector.h>

namespace gcnregs::output {
namespace {

using Lines = llvm::SmallVector<llvm::StringRef, 0>;

std::string escapedForMake(llvm::StringRef path) {
  std::string escaped;
  for (const char c : path)
    escaped.append(c == ' ' || c == '#' || c == ':' ? "\\" : "").append(c == '$' ? 2 : 1, c);
  return escaped;
}

Lines linesOf(llvm::StringRef text) {
  Lines lines;
  for (; !text.empty(); text = text.substr(lines.back().size()))
    lines.push_back(text.take_front(std::min(text.find('\n'), text.size() - 1) + 1));
  return lines;
}

} // namespace

std::string depfileOf(const std::string& target, std::span<const std::string> dependencies) {
  std::string rule = escapedForMake(target) + ":";
  std::string empty;
  for (const std::string& path : dependencies) {
    rule += " \\\n  " + escapedForMake(path);
    empty += escapedForMake(path) + ":\n";
  }
  return rule + "\n" + empty;
}

bool isDepfile(llvm::StringRef text) {
  const auto [first, rest] = text.split('\n');
  return first.ends_with(": \\") || (first.ends_with(":") && rest.empty());
}

void writePatch(llvm::raw_ostream& out, const std::string& file, llvm::StringRef before,
                llvm::StringRef after) {
  constexpr size_t kContext = 3;
  const Lines old = linesOf(before);
  const Lines fixed = linesOf(after);
  auto write = [&](char mark, llvm::StringRef line) {
    out << mark << line << (line.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
  };
  const char* nameEnd = file.find(' ') == std::string::npos ? "\n" : "\t\n";
  out << "--- " << file << nameEnd << "+++ " << file << nameEnd;
  for (size_t index = 0; index < old.size(); ++index) {
    if (old[index] == fixed[index])
      continue;
    const size_t first = index - std::min(index, kContext);
    for (size_t next = index; next < old.size() && next <= index + (2 * kContext); ++next)
      if (old[next] != fixed[next])
        index = next;
    const size_t end = std::min(index + kContext + 1, old.size());
    out << formatted("@@ -{0},{1} +{0},{1} @@\n", first + 1, end - first);
    for (size_t line = first; line < end; ++line) {
      if (old[line] != fixed[line])
        write('-', old[line]);
      write(old[line] == fixed[line] ? ' ' : '+', fixed[line]);
    }
  }
}

} // namespace gcnregs::output
