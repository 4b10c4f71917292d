#pragma once

#include "support/json.h"
#include "support/text.h"

#include <llvm/Support/JSON.h>

#include <optional>

namespace gcnregs {

/// Extends LLVM's JSON stream, which keeps keys in the order written. It accepts text that is not
/// valid UTF-8, and writes `null` for unknown values.
class JsonWriter : public llvm::json::OStream {
public:
  explicit JsonWriter(llvm::raw_ostream& out, unsigned indent = 2) : OStream(out, indent) {}

  void text(llvm::StringRef key, llvm::StringRef value) { attribute(key, validUtf8(value)); }

  void textOrNull(llvm::StringRef key, llvm::StringRef value) {
    attribute(key, value.empty() ? llvm::json::Value(nullptr) : validUtf8(value));
  }

  /// Writes an object whose keys come from `write`, or `null` if `value` is unset.
  template <typename Value, typename Write>
  void objectOrNull(llvm::StringRef key, const std::optional<Value>& value, Write write) {
    if (value)
      attributeObject(key, [&] { write(*value); });
    else
      attribute(key, nullptr);
  }

  /// Writes an array with an object for each item. `write` supplies each object's keys.
  template <typename Items, typename Write>
  void objects(llvm::StringRef key, const Items& items, Write write) {
    attributeArray(key, [&] {
      for (const auto& item : items)
        object([&] { write(item); });
    });
  }
};

/// Writes one object, whose keys `write` gives, and ends the line.
template <typename Write>
void writeJsonDocument(llvm::raw_ostream& out, Write write) {
  {
    JsonWriter json(out);
    json.object([&] { write(json); });
  }
  out << '\n';
}

} // namespace gcnregs
