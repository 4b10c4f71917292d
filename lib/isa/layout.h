#pragma once

// Describes where each encoding family keeps its register numbers. A layout is only a hint: the
// decoder checks each field against LLVM before relying on it, so an opcode that uses a field for
// something else still decodes correctly.

#include "gcnregs/device/processor.h"

#include <array>
#include <cstdint>

namespace gcnregs::isa {

struct FieldLayout {
  enum class Kind : std::uint8_t {
    None,
    Vector,     ///< Eight bits.
    EvenVector, ///< The high seven of eight bits.
    Scalar,     ///< Seven bits, of which the higher values are special registers.
    Source,     ///< Eight bits: a scalar register or a constant.
    Any,        ///< Nine bits: a scalar register, a constant or a vector register.
  };
  static constexpr unsigned kKinds = 6;

  Kind kind = Kind::None;
  std::uint8_t word = 0;
  std::uint8_t shift = 0;
  /// Where the field lies when the first two words are read as 64 bits. A field in the third word
  /// is always a `Vector`, and `Layout::masks` clears it.
  std::uint8_t position = (32 * word) + shift;
};

struct Layout {
  static constexpr unsigned kFields = 6;
  /// Most layouts have no more fields than this, and all of those in their first two words.
  static constexpr unsigned kUsualFields = 4;
  static constexpr unsigned kMostWords = 3;

  /// The length in words, not counting a literal. 0 for a family that is cached by all of its
  /// bytes.
  std::uint8_t words = 0;
  std::array<FieldLayout, kFields> fields = {};
  std::uint8_t immediateWord = 0;
  std::uint8_t immediateShift = 0;
  std::uint32_t immediateMask = 0; ///< Applied after shifting by `immediateShift`.
  /// For the vector families, the word that holds the first source. If that source has a code for
  /// DPP or SDWA, the layout `extended` applies instead.
  std::uint8_t firstSourceWord = 0;
  const Layout* extended = nullptr;
  /// The bits of each word that belong to the instruction, but not to its immediate.
  std::array<std::uint32_t, kMostWords> masks = [this] {
    std::array<std::uint32_t, kMostWords> all{words > 0 ? ~0U : 0xff800000, words > 1 ? ~0U : 0,
                                              words > 2 ? ~0U : 0};
    all.at(immediateWord) &= ~(immediateMask << immediateShift);
    for (const FieldLayout& field : fields)
      if (field.word == 2 && field.kind != FieldLayout::Kind::None)
        all.at(field.word) &= ~(0xffU << field.shift);
    return all;
  }();
  bool isUsual = words < kMostWords && fields[kUsualFields].kind == FieldLayout::Kind::None;
};

/// The layouts of one generation, by the top nine bits of an instruction.
using Layouts = std::array<const Layout*, 512>;

Layouts layoutsOf(const Hardware& hardware);

const Layout& layoutOf(const Layouts& layouts, auto wordAt) {
  const Layout& layout = *layouts[wordAt(0) >> 23];
  const unsigned source = wordAt(layout.firstSourceWord) & 0x1ff;
  // DPP8, DPP8 with FI, SDWA and DPP16 are 0xe9, 0xea, 0xf9 and 0xfa.
  const bool isExtended = ((source - 0xe9) & ~0x11U) == 0;
  return isExtended && layout.extended != nullptr ? *layout.extended : layout;
}

/// The mask of the bits that hold a register number, indexed by the kind of field and by the nine
/// bits at the field's position. The mask is 0 for a constant or a special register.
extern const std::array<std::array<std::uint8_t, 512>, FieldLayout::kKinds> kNumberBits;

} // namespace gcnregs::isa
