#pragma once

// What can be told from an instruction's bits without decoding it.

#include "gcnregs/device/processor.h"
#include "model/code.h"

#include <array>
#include <cstdint>
#include <optional>

namespace gcnregs::isa {

/// An instruction and what follows it, padded with zeros. LLVM's decoder reads a literal without
/// checking that its bytes exist, so it is always handed this much.
using Words = std::array<std::uint32_t, 8>;

/// `s_nop 0`, in every generation.
constexpr std::uint32_t kNop = 0xbf800000;

Words wordsAt(Bytes bytes);

inline Bytes bytesOf(const Words& words) {
  return {reinterpret_cast<const std::uint8_t*>(words.data()), sizeof words};
}

/// clang 23 writes two waits for gfx13 that its own assembler and disassembler refuse. They name no
/// register, so each is read as `s_nop`.
bool isUnlistedWait(const Hardware& hardware, std::string_view mnemonic);

/// Sets the unused fields that LLVM 22 insists on and other assemblers leave clear.
void normalizeUnusedFields(const Hardware& hardware, Words& words);

/// Whether it asks for a literal where none is allowed, and LLVM would crash on that.
bool takesNoLiteral(const Hardware& hardware, const Words& words);

/// Whether an image instruction sets R128, and so reads four of the eight SGPRs that LLVM names.
bool hasShortResource(const Hardware& hardware, const Words& words);

/// Whether it is a pair of `v_dual_*` instructions, which only a wave of 32 can run.
bool isDualIssue(const Hardware& hardware, const Words& words);

/// The setting of the VGPR banks after an `s_setreg`, as `s_set_vgpr_msb` would give it. None if it
/// comes from a register.
std::optional<std::uint8_t> banksAfterSetreg(const Hardware& hardware, Bytes instruction,
                                             std::uint8_t banks);

/// The length in bytes that the encoding family implies, or 0 if it takes the opcode to tell.
unsigned lengthOfFamily(const Hardware& hardware, const Words& words);

/// Whether a statement's first word is shaped like a mnemonic of AMD's GPUs, in either letter case,
/// and is no label or symbol that is being defined.
bool startsWithMnemonic(std::string_view text);

/// Whether the sizes of an instruction's operands depend on the wave's, while its bytes do not.
inline bool hasTuplesByWaveSize(std::string_view mnemonic) {
  return mnemonic.starts_with("v_wmma_") || mnemonic.starts_with("v_swmmac_");
}

/// Where the code in `bytes` ends, once the words that fill gaps between functions are left out.
size_t sizeWithoutPadding(Bytes bytes);

} // namespace gcnregs::isa
