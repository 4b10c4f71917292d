// Answers questions about an instruction from its raw words, for the cases where LLVM cannot decode
// the words or does not report the fact. Each function tests or patches fixed bit fields and keeps
// no state. The prefixes and fields are from the chapter "Microcode Formats" in AMD's ISA manuals.

#include "isa/encoding.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace gcnregs::isa {
namespace {

static_assert(std::endian::native == std::endian::little, "instruction words are read in place");

constexpr std::uint32_t kCodeEnd = 0xbf9f0000;

/// The length in bytes of a VOP3 or VOP3P instruction from gfx10 on, including the literal or DPP
/// word that may follow.
unsigned vop3Length(const Words& words) {
  constexpr unsigned kLiteral = 255;
  constexpr std::array kDpp{233U, 234U, 250U};
  auto source = [&](unsigned index) { return (words[1] >> (9 * index)) & 0x1ffU; };
  const bool longer = source(0) == kLiteral || source(1) == kLiteral || source(2) == kLiteral ||
                      std::ranges::count(kDpp, source(0)) != 0;
  return longer ? 12 : 8;
}

} // namespace

Words wordsAt(Bytes bytes) {
  Words words{};
  std::memcpy(words.data(), bytes.data(), std::min(bytes.size(), sizeof words));
  return words;
}

bool isUnlistedWait(const Hardware& hardware, std::string_view mnemonic) {
  return hardware.generation >= 13 && (mnemonic == "s_wait_bvhcnt" || mnemonic == "s_wait_xcnt");
}

// Each unused field gets the value that llvm-mc writes for the same instruction.
void normalizeUnusedFields(const Hardware& hardware, Words& words) {
  // A v_cmpx in its VOP3 form writes only EXEC. LLVM before 16 left the result's field 0.
  const std::uint32_t writesExec = hardware.generation == 10 ? 0x00100000 : 0x00800000;
  if (hardware.generation >= 10 && words[0] >> 24 == 0xd4 && (words[0] & writesExec) != 0)
    words[0] = (words[0] & ~0xffU) | 0x7e;
  if (hardware.generation < 12)
    return;

  if ((isUnlistedWait(hardware, "s_wait_bvhcnt") && words[0] >> 16 == 0xbfc3) ||
      (isUnlistedWait(hardware, "s_wait_xcnt") && words[0] >> 16 == 0xbfc5))
    words[0] = kNop;
  auto opcodeAt = [&](size_t index) { return words.at(index) >> 16; };
  const bool scaled = opcodeAt(0) == 0xcc35 || opcodeAt(0) == 0xcc3a; // v_wmma_ld_scale*
  if (scaled)
    words[1] |= 1U << 26;                                         // SRC2
  if (const size_t at = scaled ? 2 : 0; opcodeAt(at) == 0xcc88) { // v_wmma_f32_32x16x128_f4
    words.at(at) |= 1U << 14;                                     // OPSEL_HI, in two pieces
    words.at(at + 1) |= 3U << 27;
  }
  if ((words[0] & 0xffff8000) == 0xd0310000) { // tensor_load_to_lds, tensor_store_from_lds
    words[0] |= 0x00400001;                    // DMASK and DIM
    words[1] |= 0x7c000000;                    // VADDR4
  }
}

// RDNA4 ISA manual, SOP1: s_barrier_signal to s_barrier_join, and s_wakeup_barrier.
bool takesNoLiteral(const Hardware& hardware, const Words& words) {
  const unsigned opcode = (words[0] >> 8) & 0xff;
  return hardware.generation >= 12 && (words[0] & 0xff8000ff) == 0xbe8000ff &&
         ((opcode >= 78 && opcode <= 82) || opcode == 87);
}

// On gfx9, the bit that other generations use for R128 means A16 instead.
bool hasShortResource(const Hardware& hardware, const Words& words) {
  return hardware.generation != 9 && (words[0] >> (hardware.generation >= 12 ? 4 : 15) & 1) != 0;
}

bool isDualIssue(const Hardware& hardware, const Words& words) {
  return hardware.generation >= 11 && words[0] >> 26 == 0b110010;
}

unsigned lengthOfFamily(const Hardware& hardware, const Words& words) {
  const unsigned prefix = words[0] >> 26;
  auto isOneOf = [&](std::initializer_list<unsigned> prefixes) {
    return std::ranges::count(prefixes, prefix) != 0;
  };
  if (isOneOf({0b110110})) // DS
    return 8;
  if (hardware.generation < 10) // VOP3, FLAT, MUBUF, MTBUF, MIMG
    return isOneOf({0b110100, 0b110111, 0b111000, 0b111010, 0b111100}) ? 8 : 0;
  if (prefix == 0b110101 || words[0] >> 24 == 0xcc)
    return vop3Length(words);
  if (isOneOf({0b111101})) // SMEM
    return 8;
  if (hardware.generation < 12) // FLAT, MUBUF, MTBUF
    return isOneOf({0b110111, 0b111000, 0b111010}) ? 8 : 0;
  return isOneOf({0b110001, 0b110100, 0b111001, 0b111011}) ? 12 : 0; // Buffer, image, flat
}

bool startsWithMnemonic(std::string_view text) {
  const llvm::StringRef rest =
      llvm::StringRef(text).drop_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
  if (rest.starts_with(":") || rest.starts_with("(") || rest.ltrim().starts_with("="))
    return false;
  static constexpr std::array kFamilies{"s_",       "v_",      "ds_",      "flat_", "global_",
                                        "scratch_", "buffer_", "tbuffer_", "image_"};
  return std::ranges::any_of(kFamilies, [&](llvm::StringRef family) {
    return llvm::StringRef(text).starts_with_insensitive(family);
  });
}

size_t sizeWithoutPadding(Bytes bytes) {
  size_t size = bytes.size() & ~size_t{3};
  for (; size > 0; size -= 4) {
    std::uint32_t word = 0;
    std::memcpy(&word, &bytes[size - 4], sizeof word);
    if (word != 0 && word != kNop && word != kCodeEnd)
      break;
  }
  return size;
}

} // namespace gcnregs::isa
