#pragma once

#include "gcnregs/model/finding.h"

#include <llvm/ADT/StringRef.h>

#include <span>

namespace gcnregs::project {

/// A YAML value that knows its place, so that each complaint about it can name the line.
class YamlNode {
public:
  /// An empty document is an empty map. Throws `Error`, as all of these do.
  static YamlNode parse(llvm::StringRef text, const std::string& file);

  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] std::int64_t number() const;
  [[nodiscard]] unsigned count() const;
  /// A single value stands for a list of one.
  [[nodiscard]] std::span<const YamlNode> items() const;
  /// A map's values, each with its `key`. With `known`, any other key is an error.
  [[nodiscard]] std::span<const YamlNode>
  entries(std::span<const std::string_view> known = {}) const;
  [[nodiscard]] bool isMap() const { return kind == Kind::Map; }

  [[noreturn]] void fail(std::string_view message) const;

  std::string key;
  Location location; ///< That of the key, if there is one.

private:
  enum class Kind : std::uint8_t { Empty, Scalar, List, Map };
  class Reader;

  Kind kind = Kind::Empty;
  std::string scalar;
  std::vector<YamlNode> children;
};

} // namespace gcnregs::project
