// Parses untrusted JSON with LLVM's parser, after a quick scan of the tokens has ruled out nesting
// that is deep enough to overflow the stack.

#include "support/json.h"

#include "gcnregs/error.h"
#include "support/text.h"

#include <utility>

namespace gcnregs {
namespace {

/// The depth must be checked before parsing, because LLVM's parser recurses without a limit.
bool isNestedTooDeeply(llvm::StringRef text) {
  constexpr int kDeepest = 64;
  bool isTooDeep = false;
  forEachJsonToken(text, [&](llvm::StringRef, int depth) { isTooDeep |= depth >= kDeepest; });
  return isTooDeep;
}

} // namespace

void forEachJsonToken(llvm::StringRef text,
                      llvm::function_ref<void(llvm::StringRef token, int depth)> visit) {
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const size_t start = at;
    switch (text[at]) {
    case '"':
      for (++at; at < text.size() && text[at] != '"'; ++at)
        at += text[at] == '\\' ? 1 : 0;
      visit(text.slice(start, at + 1), depth);
      break;
    case '[':
    case '{': visit(text.substr(at, 1), depth++); break;
    case ']':
    case '}': visit(text.substr(at, 1), --depth); break;
    case ',': visit(text.substr(at, 1), depth); break;
    default: break;
    }
  }
}

llvm::json::Value parseJson(llvm::StringRef text) {
  text.consume_front(kByteOrderMark);
  if (text.contains('\0'))
    throw Error("it is binary, or UTF-16 text; save it as UTF-8");
  if (isNestedTooDeeply(text))
    throw Error("it is nested too deeply");
  llvm::Expected<llvm::json::Value> parsed = llvm::json::parse(text);
  if (!parsed)
    throw Error(llvm::toString(parsed.takeError()));
  return std::move(*parsed);
}

std::optional<unsigned> numberIn(const llvm::json::Object* object, llvm::StringRef key) {
  const std::optional<std::int64_t> number =
      object != nullptr ? object->getInteger(key) : std::nullopt;
  return number && std::in_range<unsigned>(*number) ? std::optional<unsigned>(*number)
                                                    : std::nullopt;
}

} // namespace gcnregs
