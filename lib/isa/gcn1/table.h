#pragma once

// The encodings of gfx6 and gfx7, which LLVM can assemble but not disassemble. The build derives
// this table from LLVM's encoder, with tools/derive_tables.

#include <array>
#include <cstdint>
#include <span>

namespace gcnregs::isa::gcn1 {

/// What one value of a register or source field stands for.
struct Choice {
  enum class Kind : std::uint8_t { Register, Constant, Literal };

  std::uint16_t bits = 0;
  Kind kind = Kind::Register;
  std::int64_t value = 0; ///< LLVM's register number, the constant, or the literal's shift.
};

/// Consecutive bits of an instruction that belong to one of LLVM's operands.
struct BitField {
  std::uint8_t operand = 0;
  std::uint8_t shift = 0; ///< Within the instruction.
  std::uint8_t width = 0;
  std::uint8_t valueShift = 0;   ///< Within an immediate, which may lie in several fields.
  std::uint16_t firstChoice = 0; ///< In order of their bits.
  std::uint16_t choiceCount = 0; ///< 0 for an immediate.
};

struct Encoding {
  std::uint32_t key = 0;  ///< See `keyOf`.
  std::uint64_t mask = 0; ///< The bits that tell it from others of the same key.
  std::uint64_t bits = 0; ///< With all operands 0. Hardware ignores unused fields, and so do we.
  std::uint32_t opcode = 0;
  std::uint8_t size = 0; ///< Without a literal.
  bool onGfx6 = false;
  bool onGfx7 = false;
  std::uint16_t firstField = 0;
  std::uint8_t fieldCount = 0;
};

/// In order of their keys.
std::span<const Encoding> encodings();
std::span<const BitField> fieldsOf(const Encoding& encoding);
std::span<const Choice> choicesOf(const BitField& field);

/// The bits of a first word that hold its family and opcode; 0 if it has no family.
/// Sea Islands ISA manual, "Microcode Formats".
constexpr std::uint32_t keyMaskOf(std::uint32_t word) {
  struct Family {
    unsigned prefixBits;
    std::uint32_t prefix;
    std::uint32_t opcodeMask;
  };
  // A longer prefix comes before the one that it starts with.
  constexpr auto kFamilies = std::to_array<Family>({
      {9, 0b101111101, 0x0000ff00}, // SOP1
      {9, 0b101111110, 0x007f0000}, // SOPC
      {9, 0b101111111, 0x007f0000}, // SOPP
      {4, 0b1011, 0x0f800000},      // SOPK
      {2, 0b10, 0x3f800000},        // SOP2
      {7, 0b0111111, 0x0001fe00},   // VOP1
      {7, 0b0111110, 0x01fe0000},   // VOPC
      {1, 0b0, 0x7e000000},         // VOP2
      {5, 0b11000, 0x07c00000},     // SMRD
      {6, 0b110010, 0x00030000},    // VINTRP
      {6, 0b110100, 0x03fe0000},    // VOP3
      {6, 0b110110, 0x03fc0000},    // DS
      {6, 0b110111, 0x01fc0000},    // FLAT
      {6, 0b111000, 0x01fc0000},    // MUBUF
      {6, 0b111010, 0x00070000},    // MTBUF
      {6, 0b111100, 0x01fc0000},    // MIMG
      {6, 0b111110, 0x00000000},    // EXP
  });
  for (const auto& [prefixBits, prefix, opcodeMask] : kFamilies)
    if (word >> (32 - prefixBits) == prefix)
      return (~0U << (32 - prefixBits)) | opcodeMask;
  return 0;
}

constexpr std::uint32_t keyOf(std::uint32_t word) {
  return keyMaskOf(word) == 0 ? ~0U : word & keyMaskOf(word);
}

} // namespace gcnregs::isa::gcn1
