// Writes the files that a build system reads after a check: a dependency file for Make or Ninja,
// and a list of the budgets that were used. Most of the work is escaping paths, which Make and
// Ninja read differently.

#include "output/depfile.h"

#include "gcnregs/error.h"
#include "output/findings/findings.h"
#include "support/files.h"
#include "support/format.h"
#include "support/json_writer.h"

#include <llvm/ADT/STLExtras.h>

#include <map>

namespace gcnregs::output {
namespace {

/// Escapes a path with the only escapes that Ninja and CMake know. If another character makes them
/// split the name, they find no such file, and so rerun the check in every build.
std::string escapedForNinja(llvm::StringRef path) {
  std::string escaped;
  for (const char c : path)
    escaped.append(c == ' ' || c == '#' || c == ':' ? "\\" : "").append(c == '$' ? 2 : 1, c);
  return escaped;
}

/// Escapes a path for Make. Make looks for an assignment before it expands a line, so "=" can be
/// hidden in a function's result. It looks for the ";" of a recipe both before and after expanding,
/// and removes half of the backslashes each time.
std::string escapedForMake(llvm::StringRef path) {
  std::string escaped;
  for (const char c : escapedForNinja(path))
    switch (c) {
    case '=': escaped += "$(strip =)"; break;
    case ';': escaped += R"(\\\;)"; break;
    case '%': escaped += "\\%"; break;
    default: escaped += c;
    }
  return escaped;
}

/// A dependency is also the target of its empty rule. Make wants "%" and "|" escaped on one side
/// only, but Ninja, which may read this form too, refuses a target that is not spelled as a
/// dependency is. A wildcard suits both sides, and at worst makes a similar name a dependency.
std::string dependencyForMake(std::string path) {
  if (path.find_first_of("%|\t\r\n") != std::string::npos)
    std::ranges::replace_if(
        path, [](char c) { return llvm::StringRef("%|\t\r\n[\\").contains(c); }, '?');
  return escapedForMake(path);
}

} // namespace

std::string depfileOf(const std::string& target, std::span<const std::string> dependencies,
                      bool isForMake) {
  if (isForMake && target.find_first_of("\t\r\n") != std::string::npos)
    throw Error("Make cannot name a target with a tab or a line break in it; choose another with "
                "--depfile-target");
  std::string rule = (isForMake ? escapedForMake(target) : escapedForNinja(target)) + ":";
  std::string empty;
  for (const std::string& path : dependencies) {
    const std::string name = isForMake ? dependencyForMake(path) : escapedForNinja(path);
    rule += " \\\n  " + name;
    empty += name + ":\n";
  }
  return rule + "\n" + empty;
}

bool isDepfile(llvm::StringRef text) {
  const auto [first, rest] = text.split('\n');
  return first.ends_with(": \\") || (first.ends_with(":") && rest.empty());
}

std::string budgetUsesOf(std::span<const BudgetUse> uses) {
  std::map<std::string, BudgetUse> byPlace;
  for (const BudgetUse& use : uses) {
    const Location& place = use.ifUnused.location;
    const std::string key =
        formatted("{}:{}:{}", absolutePath(place.file), place.line, place.column);
    byPlace.try_emplace(key, use).first->second.isUsed |= use.isUsed;
  }
  std::string text;
  llvm::raw_string_ostream out(text);
  writeJsonDocument(out, [&](JsonWriter& json) {
    json.objects("budgets", byPlace, [&](const auto& entry) {
      const auto& [place, use] = entry;
      std::string finding;
      llvm::raw_string_ostream stream(finding);
      writeFinding(stream, use.ifUnused);
      json.text("place", place);
      json.attribute("used", use.isUsed);
      json.text("severity", nameOf(use.ifUnused.severity));
      json.text("text", finding);
    });
  });
  return text;
}

bool isBudgetUses(llvm::StringRef text) {
  return text.consume_front("{") && text.ltrim().starts_with("\"budgets\"");
}

} // namespace gcnregs::output
