// Small helpers for text: plurals, repair of UTF-8, line ends, and suggestions for misspelt names.
// `demangled` is in demangle.cpp.

#include "support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

#include <algorithm>

namespace gcnregs {

std::string counted(std::uint64_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

std::string validUtf8(std::string_view text) {
  return llvm::json::isUTF8(text) ? std::string(text) : llvm::json::fixUTF8(text);
}

std::string savedLike(std::string_view text, std::string_view model) {
  const llvm::StringRef lineEnd = llvm::StringRef(model).detectEOL() == "\r\n" ? "\r\n" : "\n";
  return std::string(model.starts_with(kByteOrderMark) ? kByteOrderMark : "") +
         llvm::join(llvm::split(text, '\n'), lineEnd);
}

std::string_view nearestName(std::string_view name, std::span<const std::string_view> candidates) {
  const llvm::StringRef start = llvm::StringRef(name).take_front(100);
  return std::ranges::min(candidates, {}, [&](std::string_view candidate) {
    return start.edit_distance_insensitive(candidate);
  });
}

} // namespace gcnregs
