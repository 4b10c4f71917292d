// Reads MessagePack values one at a time with LLVM's `msgpack::Reader`. Nested values are skipped
// by counting them rather than by recursion, so deep nesting cannot overflow the stack.

#include "input/msgpack.h"

namespace gcnregs::input {
namespace {

using llvm::msgpack::Object;
using llvm::msgpack::Type;

std::uint64_t childCount(const Object& object) {
  if (object.Kind == Type::Map)
    return 2 * std::uint64_t{object.Length};
  return object.Kind == Type::Array ? object.Length : 0;
}

[[gnu::always_inline]] inline std::optional<std::uint64_t> wholeNumberIn(const Object& object) {
  if (object.Kind == Type::UInt)
    return object.UInt;
  if (object.Kind == Type::Int && object.Int >= 0)
    return object.Int;
  if (object.Kind == Type::Boolean)
    return object.Bool ? 1 : 0;
  return std::nullopt;
}

llvm::StringRef textIn(const Object& object) {
  return object.Kind == Type::String ? object.Raw : "";
}

} // namespace

Object MsgPack::next() {
  Object object;
  llvm::Expected<bool> isRead = reader.read(object);
  if (!isRead)
    require(isRead.takeError(), std::string(what) + " is malformed");
  if (!*isRead)
    throw Error(std::string(what) + " is cut off");
  return object;
}

void MsgPack::skipChildren(const Object& object) {
  for (std::uint64_t left = childCount(object); left > 0; --left)
    left += childCount(next());
}

void MsgPack::forEachKey(llvm::function_ref<void(const Key&)> visit) {
  const Object map = next();
  if (map.Kind != Type::Map)
    throw Error(std::string(what) + " is malformed: a map is missing");
  for (size_t index = 0; index < map.Length; ++index) {
    const Object key = next();
    skipChildren(key);
    visit({textIn(key), wholeNumberIn(key)});
  }
}

void MsgPack::forEachItem(llvm::function_ref<void()> visit) {
  const Object list = next();
  if (list.Kind != Type::Array)
    return skipChildren(list);
  for (size_t index = 0; index < list.Length; ++index)
    visit();
}

std::optional<std::uint64_t> MsgPack::number() {
  const Object object = next();
  skipChildren(object);
  return wholeNumberIn(object);
}

llvm::StringRef MsgPack::text() {
  const Object object = next();
  skipChildren(object);
  return textIn(object);
}

} // namespace gcnregs::input
