#pragma once

// Queries that look at an instruction's raw bits or mnemonic, without decoding the instruction.

#include "gcnregs/device/processor.h"
#include "model/code.h"

#include <array>
#include <cstdint>
#include <optional>

namespace gcnregs::isa {

/// The words of an instruction and of the code after it, padded with zeros. LLVM's decoder reads a
/// literal without checking that the bytes exist, so it always gets a buffer of this size.
using Words = std::array<std::uint32_t, 8>;

/// `s_nop 0`, in every generation.
constexpr std::uint32_t kNop = 0xbf800000;

Words wordsAt(Bytes bytes);

inline Bytes bytesOf(const Words& words) {
  return {reinterpret_cast<const std::uint8_t*>(words.data()), sizeof words};
}

/// Whether `mnemonic` is one of the two waits that clang 23 emits for gfx13 but that its own
/// assembler and disassembler reject. These waits name no register, so they are read as `s_nop`.
bool isUnlistedWait(const Hardware& hardware, std::string_view mnemonic);

/// Sets the unused fields that LLVM 22 insists on and other assemblers leave clear.
void normalizeUnusedFields(const Hardware& hardware, Words& words);

/// Whether the instruction asks for a literal although its opcode allows none. LLVM would crash on
/// such an encoding.
bool takesNoLiteral(const Hardware& hardware, const Words& words);

/// Whether an image instruction sets R128, and so reads four of the eight SGPRs that LLVM names.
bool hasShortResource(const Hardware& hardware, const Words& words);

/// Whether the words encode a pair of `v_dual_*` instructions, which only wave32 can run.
bool isDualIssue(const Hardware& hardware, const Words& words);

/// The instruction's length in bytes as implied by its encoding family, or 0 if the length depends
/// on the opcode.
unsigned lengthOfFamily(const Hardware& hardware, const Words& words);

/// Whether a statement's first word is shaped like a mnemonic of AMD's GPUs, in either letter case,
/// and is no label or symbol that is being defined.
bool startsWithMnemonic(std::string_view text);

/// Whether the sizes of an instruction's register tuples depend on the wave size, although the
/// encoding is the same for both wave sizes.
inline bool hasTuplesByWaveSize(std::string_view mnemonic) {
  return mnemonic.starts_with("v_wmma_") || mnemonic.starts_with("v_swmmac_");
}

/// The size of `bytes` without the trailing words that pad the gap to the next function.
size_t sizeWithoutPadding(Bytes bytes);

} // namespace gcnregs::isa
