// Reads saved reports and baselines in little memory. LLVM's JSON parser builds a whole tree, which
// takes about 80 times the size of a report. So the items of each top-level array are cut out of
// the text first, and parsed one at a time.

#include "project/json_file.h"

#include "gcnregs/error.h"
#include "support/format.h"
#include "support/json.h"

#include <map>

namespace gcnregs::project {
namespace {

/// A document, with the items of its top-level arrays apart from the rest.
struct Outline {
  /// The document without the items. It keeps their line breaks, so that errors name the right
  /// line.
  std::string frame;
  /// The text of each item, grouped by the key of its array.
  std::map<llvm::StringRef, std::vector<llvm::StringRef>> items;
};

Outline outlineOf(llvm::StringRef text) {
  Outline outline;
  llvm::StringRef key;
  size_t copied = 0; // The text before this has gone to the frame or to an item.
  bool isInArray = false;
  forEachJsonToken(text, [&](llvm::StringRef token, int depth) {
    const size_t at = token.data() - text.data();
    if (depth == 1 && token.front() == '"') {
      key = token.drop_front().drop_back(token.size() > 1 ? 1 : 0);
    } else if (depth == 1 && token == "[") {
      outline.frame += text.slice(std::exchange(copied, at + 1), at + 1);
      isInArray = true;
    } else if (isInArray && (depth == 1 || (depth == 2 && token == ","))) {
      isInArray = depth == 2;
      const llvm::StringRef item = text.slice(std::exchange(copied, isInArray ? at + 1 : at), at);
      outline.frame.append(item.count('\n'), '\n');
      if (isInArray || !item.trim().empty() || outline.items.contains(key))
        outline.items[key].push_back(item);
    }
  });
  outline.frame += text.substr(copied);
  return outline;
}

} // namespace

llvm::json::Object readSavedFile(llvm::StringRef text, const std::string& path, llvm::StringRef key,
                                 std::string_view what,
                                 llvm::function_ref<void(const llvm::json::Object&)> takeItem) {
  auto fail = [&](const std::string& reason) {
    return Error(formatted("{}: it is no {}: {}", path, what, reason));
  };
  auto parse = [&](llvm::StringRef part, bool isItem) {
    try {
      return parseJson(part);
    } catch (const Error& error) {
      const size_t line =
          isItem ? text.take_front(part.ltrim().data() - text.data()).count('\n') + 1 : 0;
      throw fail(isItem ? formatted("in the item that starts on line {}: {}", line, error.what())
                        : error.what());
    }
  };
  Outline outline = outlineOf(text);
  llvm::json::Value frame = parse(outline.frame, false);
  llvm::json::Object* top = frame.getAsObject();
  if (top == nullptr || top->getArray(key) == nullptr)
    throw fail(formatted("it has no list '{}'", key.str()));
  if (top->getInteger("schema") != kJsonSchema)
    throw fail("its schema is not 1; a later gcnregs may have written it");
  for (const llvm::StringRef part : outline.items[key]) {
    const llvm::json::Value item = parse(part, true);
    if (item.getAsObject() == nullptr)
      throw fail(formatted("an item of '{}' is no object", key.str()));
    takeItem(*item.getAsObject());
  }
  return std::move(*top);
}

} // namespace gcnregs::project
