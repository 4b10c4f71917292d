#pragma once

#include "input/bytes.h"

#include <llvm/BinaryFormat/MsgPackReader.h>

#include <optional>

namespace gcnregs::input {

/// Reads MessagePack as a stream, because a library holds megabytes of it that no rule asks for.
/// Each function consumes one whole value, and throws `Error` if the bytes are malformed.
class MsgPack {
public:
  /// `what` names the data in messages, and must outlive the reader.
  MsgPack(Bytes bytes, std::string_view what) : reader(asText(bytes)), what(what) {}

  struct Key {
    llvm::StringRef name; ///< Empty unless it is a string.
    std::optional<std::uint64_t> number;
  };

  /// `visit` must consume the value of each key. Throws `Error` if it is no map.
  void forEachKey(llvm::function_ref<void(const Key&)> visit);
  /// `visit` must consume each item. Any other value than a list is skipped.
  void forEachItem(llvm::function_ref<void()> visit);
  /// None if it is neither a boolean nor a whole number from 0 up.
  std::optional<std::uint64_t> number();
  /// Empty if it is no string.
  llvm::StringRef text();
  void skip() { skipChildren(next()); }

private:
  llvm::msgpack::Object next();
  void skipChildren(const llvm::msgpack::Object& object);

  llvm::msgpack::Reader reader;
  std::string_view what;
};

} // namespace gcnregs::input
