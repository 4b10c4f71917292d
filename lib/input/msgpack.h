#pragma once

#include "input/bytes.h"

#include <llvm/BinaryFormat/MsgPackReader.h>

#include <optional>

namespace gcnregs::input {

/// Reads MessagePack as a stream, because a library holds megabytes of metadata that no rule needs.
/// Each method consumes one whole value, and throws `Error` if the bytes are malformed.
class MsgPack {
public:
  /// `what` names the data in messages, and must outlive the reader.
  MsgPack(Bytes bytes, std::string_view what) : reader(asText(bytes)), what(what) {}

  struct Key {
    llvm::StringRef name; ///< The key's text, or empty if the key is not a string.
    std::optional<std::uint64_t> number;
  };

  /// Reads a map, and calls `visit` for each key. `visit` must consume the key's value. Throws
  /// `Error` if the next value is not a map.
  void forEachKey(llvm::function_ref<void(const Key&)> visit);
  /// Reads a list, and calls `visit` for each item. `visit` must consume the item. A value that is
  /// not a list is skipped.
  void forEachItem(llvm::function_ref<void()> visit);
  /// Reads a boolean or a non-negative integer. Returns nothing for any other value.
  std::optional<std::uint64_t> number();
  /// Reads a string. Returns an empty string for any other value.
  llvm::StringRef text();
  void skip() { skipChildren(next()); }

private:
  llvm::msgpack::Object next();
  void skipChildren(const llvm::msgpack::Object& object);

  llvm::msgpack::Reader reader;
  std::string_view what;
};

} // namespace gcnregs::input
