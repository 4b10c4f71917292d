#pragma once

// Where the encoding families keep register numbers. This only tells the decoder where to look: it
// tries each field on LLVM before it relies on it, so a field that an opcode uses otherwise is
// safe.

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
    Any,        ///< Nine bits: that, or a vector register.
  };
  static constexpr unsigned kKinds = 6;

  Kind kind = Kind::None;
  std::uint8_t word = 0;
  std::uint8_t shift = 0;
  /// The value of its lowest bit in the first two words. A later field is a plain `Vector`, which
  /// `Layout::masks` takes out.
  std::uint64_t weight = word < 2 ? std::uint64_t{1} << ((32 * word) + shift) : 0;
};

struct Layout {
  static constexpr unsigned kFields = 6;
  static constexpr unsigned kMostWords = 3;

  std::uint8_t words = 0; ///< Without a literal. 0 for a family that is cached whole.
  std::array<FieldLayout, kFields> fields = {};
  std::uint8_t immediateWord = 0;
  std::uint8_t immediateShift = 0;
  std::uint32_t immediateMask = 0; ///< After the shift.
  /// For the vector families, where the first source lies, and the layout if it says DPP or SDWA.
  std::uint8_t firstSourceWord = 0;
  const Layout* extended = nullptr;
  /// The bits of each word that belong to the instruction, but not to its immediate.
  std::array<std::uint32_t, kMostWords> masks = [this] {
    std::array<std::uint32_t, kMostWords> all{words > 0 ? ~0U : 0xff800000, words > 1 ? ~0U : 0,
                                              words > 2 ? ~0U : 0};
    all.at(immediateWord) &= ~(immediateMask << immediateShift);
    for (const FieldLayout& field : fields)
      if (field.weight == 0)
        all.at(field.word) &= ~(0xffU << field.shift);
    return all;
  }();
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

/// For each kind of field and each nine bits found there, which of them are a register's number.
extern const std::array<std::array<std::uint8_t, 512>, FieldLayout::kKinds> kNumberBits;

} // namespace gcnregs::isa
