#pragma once

#include "gcnregs/model/finding.h"

#include <llvm/ADT/StringRef.h>

#include <span>

namespace gcnregs::project {

/// A YAML value that knows its place, so that each complaint about it can name the line.
class YamlNode {
public:
  /// Parses a document, and takes an empty one for an empty map. Throws `Error` if the text is
  /// malformed. The accessors below throw `Error` if the node is of the wrong kind.
  static YamlNode parse(llvm::StringRef text, const std::string& file);

  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] std::int64_t number() const;
  [[nodiscard]] unsigned count() const;
  /// Returns the items of a list. A single value counts as a list with one item.
  [[nodiscard]] std::span<const YamlNode> items() const;
  /// Returns a map's values, each with its `key`. If `known` is not empty, any other key is an
  /// error.
  [[nodiscard]] std::span<const YamlNode>
  entries(std::span<const std::string_view> known = {}) const;
  [[nodiscard]] bool isMap() const { return kind == Kind::Map; }

  [[noreturn]] void fail(std::string_view message) const;

  std::string key;
  Location location; ///< The location of the node's key, or of the value if it has no key.

private:
  enum class Kind : std::uint8_t { Empty, Scalar, List, Map };
  class Reader;

  Kind kind = Kind::Empty;
  std::string scalar;
  std::vector<YamlNode> children;
};

} // namespace gcnregs::project
