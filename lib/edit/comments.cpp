// Finds the `gcnregs-ignore` and `gcnregs-requires` comments of a source, line by line. An ignore
// comment covers the next line with code, or a whole kernel if that line starts one. It covers the
// file if it stands above all code, and the suffixes `-kernel` and `-file` choose those scopes
// explicitly.

#include "edit/comments.h"

#include "gcnregs/error.h"
#include "rules/registry.h"
#include "support/format.h"
#include "support/scanner.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

namespace gcnregs::edit {
namespace {

/// A text's lines, and what each of them has outside comments.
class CommentedLines {
public:
  CommentedLines(llvm::StringRef text, Dialect dialect) {
    text.split(lines, '\n');
    CommentScanner scanner(dialect);
    for (const llvm::StringRef line : lines)
      code.push_back(scanner.codeOf(line));
  }

  [[nodiscard]] size_t size() const { return lines.size(); }
  llvm::StringRef operator[](size_t index) const { return lines[index]; }
  [[nodiscard]] llvm::StringRef codeOf(size_t index) const {
    return llvm::StringRef(code[index]).trim();
  }

  /// What follows the marker, if the line has it in a comment.
  [[nodiscard]] std::optional<llvm::StringRef> after(size_t index, llvm::StringRef marker) const {
    const size_t at = lines[index].find(marker);
    if (at == llvm::StringRef::npos || codeOf(index).contains(marker))
      return std::nullopt;
    return lines[index].substr(at + marker.size());
  }

private:
  llvm::SmallVector<llvm::StringRef, 0> lines;
  std::vector<std::string> code;
};

/// Parses a list of names such as ": a, b". Any text after the list is the writer's reason, and is
/// skipped.
std::vector<llvm::StringRef> namesIn(llvm::StringRef text) {
  std::vector<llvm::StringRef> names;
  for (llvm::StringRef separator = ":"; (text = text.ltrim()).consume_front(separator);
       separator = ",") {
    text = text.ltrim();
    names.push_back(
        text.take_while([](char c) { return llvm::isAlnum(c) || c == '-' || c == '_'; }));
    text = text.substr(names.back().size());
  }
  return names;
}

class Finder {
public:
  Finder(const input::SourceText& source, Dialect dialect, bool isMain,
         const llvm::StringSet<>& kernelNames, Suppressions& found)
      : source(source), dialect(dialect), isMain(isMain), kernelNames(kernelNames), found(found),
        lines(source.text, dialect) {}

  void find() {
    for (size_t index = 0; index < lines.size(); ++index) {
      if (const std::optional<llvm::StringRef> rest = lines.after(index, kIgnoreMarker))
        read(index, *rest);
      if (const llvm::StringRef name = kernelNamedAt(index); !name.empty())
        lastKernel = name;
      hasCode |= !lines.codeOf(index).empty();
    }
  }

private:
  /// The kernel whose label or descriptor starts on a line.
  [[nodiscard]] llvm::StringRef kernelNamedAt(size_t index) const {
    const llvm::StringRef code = index < lines.size() ? lines.codeOf(index) : "";
    const auto [directive, operand] = llvm::getToken(code);
    const llvm::StringRef name =
        (directive.ends_with("kernel") ? operand : code.split(':').first).trim().trim('"');
    return kernelNames.contains(name) ? name : "";
  }

  void read(size_t index, llvm::StringRef rest) {
    Suppression suppression;
    Location& origin = suppression.origin;
    origin.file = source.name;
    origin.line = static_cast<unsigned>(index + 1);
    origin.column = static_cast<unsigned>(lines[index].find(kIgnoreMarker) + 1);
    origin.text = lines[index].rtrim().take_front(400);

    target = std::max(target, index);
    while (target < lines.size() && lines.codeOf(target).empty())
      ++target;
    Scope& scope = suppression.scope;
    scope.kernel = kernelNamedAt(target);
    if (rest.consume_front("-file") ||
        (!hasCode && target != index && !rest.starts_with("-kernel"))) {
      scope.kernel.clear();
      scope.file = isMain ? "" : source.name;
    } else if (rest.consume_front("-kernel") && scope.kernel.empty()) {
      scope.kernel = lastKernel;
      if (lastKernel.empty())
        return found.invalid.push_back(
            {dialect == Dialect::Cpp
                 ? "only assembly takes this comment; name the kernel under 'ignore' in the config"
                 : "this comment is in no kernel; put it after the kernel's label",
             origin});
    } else if (scope.kernel.empty()) {
      scope.file = source.name;
      scope.line = static_cast<unsigned>(target + 1);
    }

    const std::vector<llvm::StringRef> names = namesIn(rest);
    if (names.empty() || names.front().empty())
      return found.invalid.push_back(
          {"this comment names no rule; write 'gcnregs-ignore: RULE'", origin});
    for (const llvm::StringRef name : names) {
      try {
        scope.rule = rules::ruleNamed(name).name;
        found.valid.push_back(suppression);
      } catch (const Error& error) {
        found.invalid.push_back({error.what(), origin});
      }
    }
  }

  const input::SourceText& source;
  Dialect dialect;
  bool isMain;
  const llvm::StringSet<>& kernelNames;
  Suppressions& found;
  const CommentedLines lines;
  llvm::StringRef lastKernel;
  /// The index of the first line with code at or after the latest ignore comment.
  size_t target = 0;
  bool hasCode = false;
};

} // namespace

std::vector<Scope> scopesOf(const Finding& finding) {
  std::vector<Scope> scopes{{finding.rule}, {finding.rule, finding.kernel}};
  auto add = [&](const Location& location) {
    scopes.push_back({finding.rule, "", location.file});
    scopes.push_back({finding.rule, "", location.file, location.line});
  };
  add(finding.location);
  for (const Note& note : finding.notes)
    add(note.location);
  return scopes;
}

Suppressions findSuppressions(const input::Module& module) {
  Suppressions found;
  llvm::StringSet<> kernelNames;
  for (const input::SourceText& source : module.texts) {
    if (!source.text.contains(kIgnoreMarker))
      continue;
    if (kernelNames.empty())
      for (const Kernel& kernel : module.kernels)
        kernelNames.insert(kernel.name);
    Finder(source, dialectOf(module.syntax.value_or(Syntax::Llvm)), &source == module.texts.data(),
           kernelNames, found)
        .find();
  }
  return found;
}

Suppressions findSuppressions(const input::SourceText& compiledSource) {
  Suppressions found;
  if (compiledSource.text.contains(kIgnoreMarker))
    Finder(compiledSource, Dialect::Cpp, /*isMain=*/false, {}, found).find();
  return found;
}

std::vector<const Feature*> findRequirements(const input::SourceText& source,
                                             const input::SkippedComments& skipped) {
  constexpr llvm::StringRef kMarker = "gcnregs-requires";
  std::vector<const Feature*> required;
  if (!source.text.contains(kMarker))
    return required;
  // LLVM's comment syntax includes that of CLRX.
  const CommentedLines lines(source.text, Dialect::Llvm);
  for (unsigned index = 0; index < lines.size(); ++index) {
    for (const llvm::StringRef name : namesIn(lines.after(index, kMarker).value_or("")))
      if (const Feature& feature = resolveFeature(name);
          !skipped.contains({source.name, index + 1}))
        required.push_back(&feature);
  }
  return required;
}

} // namespace gcnregs::edit
