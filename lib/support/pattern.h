#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <optional>
#include <string>

namespace gcnregs {

/// Compiles a regular expression. Throws `Error` if the pattern is malformed, or too costly to
/// match. An empty pattern matches anything.
llvm::Regex compilePattern(const std::string& pattern,
                           llvm::Regex::RegexFlags flags = llvm::Regex::NoFlags);

/// Selects kernels. The pattern is either a regular expression, which may match a kernel's symbol
/// or its demangled name, or a kernel's name as a report prints it.
class KernelPattern {
public:
  explicit KernelPattern(const std::string& pattern);

  [[nodiscard]] bool matches(std::string_view symbol) const;

private:
  std::string text;
  std::optional<llvm::Regex> regex;
};

} // namespace gcnregs
