#include "support/pattern.h"

#include "gcnregs/error.h"
#include "support/text.h"

namespace gcnregs {

llvm::Regex compilePattern(const std::string& pattern, llvm::Regex::RegexFlags flags) {
  llvm::Regex regex(pattern.empty() ? "^" : pattern, flags);
  if (std::string reason; !regex.isValid(reason))
    throw Error("the pattern '" + pattern + "' is malformed: " + reason +
                "; it is a regular expression, such as 'gemm.*'");
  return regex;
}

KernelPattern::KernelPattern(const std::string& pattern) {
  if (!pattern.empty())
    regex = compilePattern(pattern);
}

bool KernelPattern::matches(std::string_view symbol) const {
  return !regex || regex->match(symbol) || regex->match(demangled(symbol));
}

} // namespace gcnregs
