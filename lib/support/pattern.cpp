// Compiles the regular expressions that users give, and matches kernels against them. LLVM's regex
// engine has no limits of its own, so each pattern is first scanned for constructs that would take
// too much time, memory or stack.

#include "support/pattern.h"

#include "gcnregs/error.h"
#include "support/kernel_names.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>

namespace gcnregs {
namespace {

/// Consumes the rest of a bracket expression. A `]` does not end the expression if it comes first
/// or closes a class.
void skipBrackets(llvm::StringRef& rest) {
  rest.consume_front("^");
  rest.consume_front("]");
  while (!rest.empty() && !rest.consume_front("]")) {
    const bool isClass = rest.starts_with("[:") || rest.starts_with("[.") || rest.starts_with("[=");
    rest = isClass ? rest.substr(2).split(std::string{rest[1], ']'}).second : rest.substr(1);
  }
}

bool startsWithDigit(llvm::StringRef text) { return !text.empty() && llvm::isDigit(text.front()); }

/// Consumes the rest of the atom that `first` starts, and returns whether the atom is a
/// back-reference.
bool takeAtom(char first, llvm::StringRef& rest) {
  const bool refersBack = first == '\\' && startsWithDigit(rest);
  if (first == '\\')
    rest = rest.substr(1);
  else if (first == '[')
    skipBrackets(rest);
  return refersBack;
}

/// Consumes the numbers of a count such as "{2,5}", and returns the larger one.
size_t takeRepeats(llvm::StringRef& rest) {
  std::uint8_t least = 0;
  std::uint8_t most = 0;
  if (!rest.consumeInteger(10, least) && rest.consume_front(","))
    rest.consumeInteger(10, most);
  rest.consume_front("}");
  return std::max<size_t>({least, most, 1});
}

/// Says why a pattern is too costly, or returns an empty string if it is not. LLVM's regex compiler
/// recurses into groups and writes each counted repetition out, and its matcher tries every choice
/// for a back-reference.
std::string_view excessOf(llvm::StringRef pattern) {
  constexpr size_t kDeepestGroup = 100;
  constexpr size_t kMostAddedTerms = 10'000;
  constexpr size_t kMostChoices = 3;
  std::vector<size_t> groups; // For each open group, the number of terms before it.
  size_t terms = 0;
  size_t lastAtom = 0;
  size_t choices = 0;
  bool refersBack = false;
  for (llvm::StringRef rest = pattern; !rest.empty();) {
    const char c = rest.front();
    rest = rest.drop_front();
    const bool isCount = c == '{' && startsWithDigit(rest);
    if (isCount || llvm::StringRef("*+?").contains(c)) {
      choices += lastAtom > 1 ? kMostChoices + 1 : 1;
      const size_t repeats = isCount ? takeRepeats(rest) : 1;
      terms += lastAtom * (repeats - 1);
      lastAtom *= repeats;
    } else if (c == '(') {
      groups.push_back(terms++);
    } else if (c == ')' && !groups.empty()) {
      lastAtom = ++terms - groups.back();
      groups.pop_back();
    } else {
      refersBack |= takeAtom(c, rest);
      choices += c == '|' ? 1 : 0;
      ++terms;
      lastAtom = 1;
    }
    if (groups.size() > kDeepestGroup)
      return "its groups are nested too deeply";
    if (terms > pattern.size() + kMostAddedTerms)
      return "its counts multiply to too many terms; write * or + in their place";
  }
  return refersBack && choices > kMostChoices
             ? "it has a back-reference among many repetitions; write the text in its place"
             : "";
}

} // namespace

llvm::Regex compilePattern(const std::string& pattern, llvm::Regex::RegexFlags flags) {
  if (const std::string_view excess = excessOf(pattern); !excess.empty())
    throw Error("the pattern '" + pattern + "' would take too long: " + std::string(excess));
  llvm::Regex regex(pattern.empty() ? "^" : pattern, flags);
  if (std::string reason; !regex.isValid(reason))
    throw Error("the pattern '" + pattern + "' is malformed: " + reason +
                "; it is a regular expression, such as 'gemm.*'");
  return regex;
}

KernelPattern::KernelPattern(const std::string& pattern) : text(pattern) {
  try {
    if (!pattern.empty())
      regex = compilePattern(pattern);
  } catch (const Error&) {
    if (!looksLikeKernelName(pattern))
      throw;
  }
}

bool KernelPattern::matches(std::string_view symbol) const {
  if (text.empty() || (regex && regex->match(symbol)))
    return true;
  const std::string name = demangled(symbol);
  if (!regex || name == symbol)
    return isNameOf(text, symbol, name);
  // A template's name starts with its return type, which ^ should not have to know.
  llvm::StringRef bare = name;
  return regex->match(name) || (bare.consume_front("void ") && regex->match(bare)) ||
         isNameOf(text, symbol, name);
}

} // namespace gcnregs
