#pragma once

// The symbols that a source writes its registers with.

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace gcnregs {

/// A place in `Names::definitions`.
enum class NameId : std::uint32_t {
  None = ~0U
}; // NOLINT(performance-enum-size): any number is one.

/// One definition of a symbol, such as `.set v_tile, 8`.
struct Name {
  std::string text;
  std::vector<NameId> bases = {}; ///< The symbols that its value is made from.
  bool isOffset = false;          ///< It is more than another word for a base.
  bool isUsed = false;            ///< Some operand names a register with it.
  std::int64_t value = 0;         ///< Known if it is used, or if LLVM has folded it to a number.
  NameId first = NameId::None;    ///< The first definition of the same text.
  NameId root = NameId::None;     ///< That of the name which it is an alias of, or else `first`.
  /// The other symbols that end a range which this one starts, as `hi` does in `v[lo:hi]`.
  std::vector<NameId> rangeEnds = {};
};

/// An operand as it was written.
struct Spelling {
  static constexpr char kConstant = 0;

  std::uint32_t offset = 0; ///< Of its instruction.
  NameId name = NameId::None;
  char file = kConstant; ///< 'v', 'a' or 's'. A constant is a name that stands without brackets.
  std::uint8_t count = 0;
  std::uint16_t first = 0;
};

struct Names {
  std::vector<Name> definitions;
  /// By offset, and then as in the text. An instruction is here with all of its registers or none.
  std::vector<Spelling> spellings;

  [[nodiscard]] const Name& operator[](NameId id) const {
    return definitions[static_cast<size_t>(id)];
  }
  [[nodiscard]] std::span<const Spelling> spellingsAt(std::uint32_t offset) const;

  /// Call it when all are known. It sorts the spellings, and finds each name's root.
  void finish();
};

} // namespace gcnregs
