// Tells the decoder where each encoding family keeps its register numbers and immediate. Each
// family has a constant `Layout`, which the top nine bits of an instruction select. The prefixes
// and fields are from the chapter "Microcode Formats" in AMD's ISA manuals.

#include "isa/layout.h"

namespace gcnregs::isa {
namespace {

using Kind = FieldLayout::Kind;

constexpr FieldLayout at(Kind kind, unsigned bit) {
  return {kind, static_cast<std::uint8_t>(bit / 32), static_cast<std::uint8_t>(bit % 32)};
}
constexpr FieldLayout vector(unsigned bit) { return at(Kind::Vector, bit); }
constexpr FieldLayout scalar(unsigned bit) { return at(Kind::Scalar, bit); }
constexpr FieldLayout source(unsigned bit) { return at(Kind::Source, bit); }
constexpr FieldLayout any(unsigned bit) { return at(Kind::Any, bit); }

constexpr Layout kWhole;
constexpr Layout kSop1{1, {scalar(16), source(0)}};
constexpr Layout kSop2{1, {scalar(16), source(0), source(8)}};
constexpr Layout kSopc{1, {source(0), source(8)}};
constexpr Layout kSopk{1, {scalar(16)}, 0, 0, 0xffff};
constexpr Layout kSopp{1, {}, 0, 0, 0xffff};
constexpr Layout kSmem{2, {scalar(6)}};

constexpr Layout kVop1Extended{2, {vector(17), vector(32)}};
constexpr Layout kVop2Extended{2, {vector(17), vector(32), vector(9)}};
constexpr Layout kVopcExtended{2, {vector(32), vector(9)}};
constexpr Layout kVop3Extended{3, {vector(0), vector(64), any(41), any(50)}};
constexpr Layout kVop1{1, {vector(17), any(0)}, 0, 0, 0, 0, &kVop1Extended};
constexpr Layout kVop2{1, {vector(17), any(0), vector(9)}, 0, 0, 0, 0, &kVop2Extended};
constexpr Layout kVopc{1, {any(0), vector(9)}, 0, 0, 0, 0, &kVopcExtended};
constexpr Layout kVop3{2, {vector(0), any(32), any(41), any(50)}, 0, 0, 0, 1, &kVop3Extended};
// In VOPD, the low bit of the second result's register number is not encoded. The hardware uses the
// inverse of the first result's low bit.
constexpr Layout kVopd{
    2,
    {at(Kind::EvenVector, 56), any(0), vector(9), any(32), vector(41), at(Kind::EvenVector, 48)}};

constexpr Layout kDs{2, {vector(32), vector(40), vector(48), vector(56)}, 0, 0, 0xffff};
// These immediate masks leave out the bit that any generation uses as the offset's sign, so the
// sign is part of the form.
constexpr Layout kFlat{2, {vector(32), vector(40), scalar(48), vector(56)}, 0, 0, 0x7ff};
constexpr Layout kBuffer{2, {vector(32), vector(40), source(56)}, 0, 0, 0xfff};
constexpr Layout kFlat12{3, {scalar(0), vector(32), vector(55), vector(64)}, 2, 8, 0x7fffff};
constexpr Layout kBuffer12{3, {scalar(0), vector(32), vector(64)}, 2, 8, 0xffffff};

const Layout& longLayoutOf(unsigned generation, unsigned top) {
  const unsigned prefix = top >> 3;
  if (prefix == (generation < 10 ? 0b110100 : 0b110101) || (generation >= 10 && top >> 1 == 0xcc))
    return kVop3;
  if (prefix == 0b110110)
    return kDs;
  if (generation >= 8 && prefix == (generation < 10 ? 0b110000 : 0b111101))
    return kSmem;
  if (generation >= 11 && prefix == 0b110010)
    return kVopd;
  if (prefix == (generation < 12 ? 0b110111 : 0b111011))
    return generation < 12 ? kFlat : kFlat12;
  if (prefix == (generation < 12 ? 0b111000 : 0b110001))
    return generation < 12 ? kBuffer : kBuffer12;
  return kWhole;
}

const Layout& layoutFor(unsigned generation, unsigned top) {
  if (top >> 8 == 0) {
    if (top >> 2 == 0b0111111)
      return kVop1;
    return top >> 2 == 0b0111110 ? kVopc : kVop2;
  }
  if (top >> 7 == 0b11)
    return longLayoutOf(generation, top);
  switch (top) {
  case 0b101111101: return kSop1;
  case 0b101111110: return kSopc;
  case 0b101111111: return kSopp;
  default: return top >> 5 == 0b1011 ? kSopk : kSop2;
  }
}

constexpr std::uint8_t numberBitsOf(Kind kind, unsigned bits) {
  // A tuple of up to 16 SGPRs that starts below this number cannot reach the special registers of
  // any generation.
  constexpr unsigned kPlainSgprs = 88;
  switch (kind) {
  case Kind::Vector: return 0xff;
  case Kind::EvenVector: return 0xfe;
  case Kind::Scalar: return (bits & 0x7f) < kPlainSgprs ? 0x7f : 0;
  case Kind::Source: return (bits & 0xff) < kPlainSgprs ? 0x7f : 0;
  case Kind::Any: return bits >= 256 ? 0xff : numberBitsOf(Kind::Source, bits);
  case Kind::None: break;
  }
  return 0;
}

} // namespace

constexpr std::array<std::array<std::uint8_t, 512>, FieldLayout::kKinds> kNumberBits = [] {
  std::array<std::array<std::uint8_t, 512>, FieldLayout::kKinds> table{};
  for (unsigned kind = 0; kind < table.size(); ++kind)
    for (unsigned bits = 0; bits < 512; ++bits)
      table.at(kind).at(bits) = numberBitsOf(static_cast<Kind>(kind), bits);
  return table;
}();

Layouts layoutsOf(const Hardware& hardware) {
  Layouts layouts;
  for (unsigned top = 0; top < layouts.size(); ++top)
    layouts.at(top) = &layoutFor(hardware.generation, top);
  return layouts;
}

} // namespace gcnregs::isa
