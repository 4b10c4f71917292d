// Shortens demangled kernel names for reports, and recognises the short forms when a user passes
// them back. A name that loses its middle ends in a hash of its symbol, which identifies the
// kernel.

#include "support/kernel_names.h"

#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/ADT/Twine.h>
#include <llvm/Support/xxhash.h>

namespace gcnregs {
namespace {

constexpr llvm::StringRef kEllipsis = "...";

std::string tagOf(std::string_view symbol) {
  return formatted("#{:06x}", llvm::xxh3_64bits(llvm::StringRef(validUtf8(symbol))) & 0xffffff);
}

/// The name up to the parenthesis that opens its parameters.
llvm::StringRef withoutParameters(llvm::StringRef name) {
  int depth = 0;
  for (size_t at = name.size(); name.ends_with(")") && at-- > 0;) {
    depth += name[at] == ')' ? 1 : 0;
    if (name[at] == '(' && --depth == 0)
      return name.take_front(at);
  }
  return name;
}

/// Removes the return type that the name of a template function starts with, since it says little
/// about the kernel.
llvm::StringRef withoutReturnType(llvm::StringRef name) {
  int depth = 0;
  for (size_t at = name.size(); at-- > 0;) {
    depth +=
        (name[at] == '>' || name[at] == ')' ? 1 : 0) - (name[at] == '<' || name[at] == '(' ? 1 : 0);
    if (name[at] == ' ' && depth == 0)
      return name.drop_front(at + 1);
  }
  return name;
}

} // namespace

std::string shortenedName(std::string_view symbol, size_t width) {
  std::string name = demangled(symbol);
  if (name.size() <= width)
    return name;
  llvm::StringRef head = withoutParameters(name);
  if (const std::string brief = (head + "(" + kEllipsis + ")").str(); brief.size() <= width)
    return brief;
  head = withoutReturnType(head);
  const std::string tag = tagOf(symbol);
  const size_t kept = std::min(width - std::min(width, kEllipsis.size() + tag.size()), head.size());
  return validUtf8(
      (head.take_front(kept - (kept / 3)) + kEllipsis + head.take_back(kept / 3) + tag).str());
}

bool looksLikeKernelName(std::string_view text) {
  return llvm::StringRef(text).contains(kEllipsis) || withoutParameters(text).size() != text.size();
}

bool isNameOf(std::string_view text, std::string_view symbol, std::string_view demangledName) {
  llvm::StringRef rest = text;
  if (text == symbol || text == demangledName)
    return true;
  if (rest.consume_back("(...)"))
    return rest == withoutParameters(demangledName);
  return rest.contains(kEllipsis) && rest.contains('#') && rest.ends_with(tagOf(symbol)) &&
         llvm::StringRef(validUtf8(demangledName))
             .contains(rest.split(kEllipsis).first.rtrim("\xEF\xBF\xBD"));
}

} // namespace gcnregs
