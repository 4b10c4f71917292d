#include "project/json_file.h"

#include "gcnregs/error.h"
#include "output/json.h"
#include "support/format.h"
#include "support/text.h"

namespace gcnregs::project {
namespace {

/// LLVM's parser recurses without a limit.
bool isNestedTooDeeply(llvm::StringRef text) {
  constexpr int kDeepest = 64;
  int depth = 0;
  bool isInString = false;
  for (size_t at = 0; at < text.size() && depth <= kDeepest; ++at) {
    if (text[at] == '"')
      isInString = !isInString;
    else if (isInString)
      at += text[at] == '\\' ? 1 : 0;
    else if (text[at] == '[' || text[at] == '{')
      ++depth;
    else if (text[at] == ']' || text[at] == '}')
      --depth;
  }
  return depth > kDeepest;
}

} // namespace

llvm::json::Object readSavedFile(llvm::StringRef text, const std::string& path, llvm::StringRef key,
                                 std::string_view what) {
  auto fail = [&](const std::string& reason) {
    return Error(formatted("{}: it is no {}: {}", path, what, reason));
  };
  text.consume_front(kByteOrderMark);
  if (text.contains('\0'))
    throw fail("it is binary, or UTF-16 text; save it as UTF-8");
  if (isNestedTooDeeply(text))
    throw fail("it is nested too deeply");
  llvm::Expected<llvm::json::Value> parsed = llvm::json::parse(text);
  if (!parsed)
    throw fail(llvm::toString(parsed.takeError()));
  llvm::json::Object* top = parsed->getAsObject();
  llvm::json::Array* items = top != nullptr ? top->getArray(key) : nullptr;
  if (items == nullptr)
    throw fail(formatted("it has no list '{}'", key.str()));
  if (top->getInteger("schema") != output::kJsonSchema)
    throw fail("its schema is not 1; a later gcnregs may have written it");
  for (const llvm::json::Value& item : *items)
    if (item.getAsObject() == nullptr)
      throw fail(formatted("an item of '{}' is no object", key.str()));
  return std::move(*top);
}

} // namespace gcnregs::project
