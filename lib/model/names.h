#pragma once

// Records the symbols by which a source names its registers, and the operands that use each symbol.

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace gcnregs {

/// An index into `Names::definitions`.
// NOLINTNEXTLINE(performance-enum-size): every number is a valid id.
enum class NameId : std::uint32_t { None = ~0U };

/// One definition of a symbol, such as `.set v_tile, 8`.
struct Name {
  std::string text;
  std::vector<NameId> bases = {}; ///< The symbols from which this symbol's value is computed.
  /// The value is an expression such as `base+4`, and not just another name for a base.
  bool isOffset = false;
  bool isUsed = false; ///< Some operand names a register through this symbol.
  /// The value is known only if the symbol is used, or if LLVM has folded it to a number.
  std::int64_t value = 0;
  NameId first = NameId::None; ///< The first definition of a symbol with the same name.
  /// If the symbol is an alias of another, this is the other symbol's root. Otherwise it is
  /// `first`.
  NameId root = NameId::None;
  /// The symbols that end a range which this symbol starts, as `hi` does in `v[lo:hi]`.
  std::vector<NameId> rangeEnds = {};
};

/// An operand as it was written.
struct Spelling {
  static constexpr char kConstant = 0;

  std::uint32_t offset = 0; ///< The offset of the operand's instruction.
  NameId name = NameId::None;
  /// The register file: 'v', 'a' or 's'. It is `kConstant` for a name that stands without brackets.
  char file = kConstant;
  std::uint8_t count = 0;
  std::uint16_t first = 0;
};

struct Names {
  std::vector<Name> definitions;
  /// The operands, sorted by offset and then by their order in the text. Either all of an
  /// instruction's register operands are listed, or none.
  std::vector<Spelling> spellings;

  [[nodiscard]] const Name& operator[](NameId id) const {
    return definitions[static_cast<size_t>(id)];
  }
  [[nodiscard]] std::span<const Spelling> spellingsAt(std::uint32_t offset) const;

  /// Sorts the spellings and finds each name's root. Call it after the last definition and spelling
  /// have been added.
  void finish();
};

} // namespace gcnregs
