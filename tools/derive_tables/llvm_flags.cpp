// Derives the masks of LLVM's TSFlags. LLVM names these bits in a header that it does not install,
// so each flag is found as the one bit that some example opcodes share and some others lack.

#include "isa/llvm_flags.h"

#include "isa/llvm_target.h"
#include "support/format.h"
#include "tables.h"

#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/Support/ErrorHandling.h>

#include <bit>

namespace gcnregs::isa {
namespace {

struct Examples {
  LlvmFlag flag;
  llvm::StringRef with;
  llvm::StringRef without;
};

using enum LlvmFlag;

constexpr auto kExamples = std::to_array<Examples>({
    {Valu, "V_MOV_B32_e32 V_FMA_F32_e64", "S_MOV_B32"},
    {Sop1, "S_MOV_B32 S_NOT_B32", "S_AND_B32"},
    {Sop2, "S_AND_B32 S_ADD_U32", "S_MOV_B32"},
    {Sopc, "S_CMP_EQ_U32", "S_MOV_B32"},
    {Sopk, "S_MOVK_I32 S_GETREG_B32", "S_MOV_B32 S_NOP S_BRANCH"},
    {Sopp, "S_NOP S_BRANCH", "S_MOV_B32 S_MOVK_I32"},
    {Smrd, "S_LOAD_DWORD_IMM", "DS_READ_B32"},
    {Vop1, "V_MOV_B32_e32 V_NOT_B32_e32", "V_AND_B32_e32"},
    {Vop2, "V_AND_B32_e32", "V_MOV_B32_e32"},
    {Vopc, "V_CMP_EQ_U32_e32", "V_MOV_B32_e32"},
    {Vop3, "V_AND_B32_e64 V_BFE_U32_e64", "V_AND_B32_e32"},
    {Vop3p, "V_PK_ADD_U16 V_FMA_MIX_F32", "V_FMA_F32_e64 V_FMA_F16_gfx9_e64 V_MAD_U16_gfx9_e64"},
    {Sdwa, "V_MOV_B32_sdwa V_AND_B32_sdwa", "V_MOV_B32_e32"},
    {Dpp, "V_MOV_B32_dpp V_AND_B32_dpp", "V_MOV_B32_e32"},
    {Mubuf, "BUFFER_LOAD_DWORD_OFFEN", "TBUFFER_LOAD_FORMAT_X_OFFEN"},
    {Mtbuf, "TBUFFER_LOAD_FORMAT_X_OFFEN", "BUFFER_LOAD_DWORD_OFFEN"},
    {Mimg, "IMAGE_LOAD_V1_V1", "BUFFER_LOAD_DWORD_OFFEN"},
    {Vimage, "IMAGE_LOAD_V1_V1_gfx12", "IMAGE_LOAD_V1_V1"},
    {Vsample, "IMAGE_SAMPLE_V1_V1_gfx12", "IMAGE_SAMPLE_V1_V1"},
    {Export, "EXP", "IMAGE_STORE_V1_V1"},
    {Flat, "FLAT_LOAD_DWORD GLOBAL_LOAD_DWORD", "BUFFER_LOAD_DWORD_OFFEN"},
    {FlatGlobal, "GLOBAL_LOAD_DWORD", "FLAT_LOAD_DWORD"},
    {FlatScratch, "SCRATCH_LOAD_DWORD", "FLAT_LOAD_DWORD"},
    {Ds, "DS_READ_B32 DS_SWIZZLE_B32", "S_LOAD_DWORD_IMM FLAT_LOAD_DWORD S_NOP"},
    {Mai, "V_MFMA_F32_4X4X1F32_e64 V_ACCVGPR_READ_B32_e64", "V_FMA_F32_e64"},
    {Wmma, "V_WMMA_F32_16X16X16_F16_twoaddr_w32 V_WMMA_I32_16X16X16_IU8_twoaddr_w32",
     "V_PK_ADD_U16 V_PK_ADD_F16 V_DOT4_I32_IU8"},
    {Swmmac, "V_SWMMAC_F32_16X16X32_F16_w32_twoaddr V_SWMMAC_I32_16X16X32_IU8_w32_twoaddr",
     "V_PK_ADD_U16 V_PK_ADD_F16 V_DOT4_I32_IU8"},
    {Transcendental, "V_EXP_F32_e32 V_RCP_F32_e64",
     "V_MOV_B32_e32 V_FRACT_F32_e32 V_FRACT_F32_e64"},
    {Dot, "V_DOT2_F32_F16 V_DOT4_I32_I8 V_DOT2C_F32_F16_e32", "V_PK_ADD_U16 V_PK_ADD_F16"},
    {AtomicReturns, "GLOBAL_ATOMIC_ADD_RTN", "GLOBAL_ATOMIC_ADD"},
    {AtomicReturnsNothing, "GLOBAL_ATOMIC_ADD", "GLOBAL_ATOMIC_ADD_RTN"},
});
static_assert(kExamples.size() == kLlvmFlagCount);

std::uint64_t flagsOf(llvm::StringRef name) {
  return LlvmTarget::get().instructions->get(opcodeNamed(name)).TSFlags;
}

} // namespace

std::string deriveLlvmFlags() {
  std::array<std::uint64_t, kLlvmFlagCount> masks{};
  std::string failures;
  for (const auto& [flag, with, without] : kExamples) {
    std::uint64_t& mask = masks.at(static_cast<size_t>(flag)) = ~std::uint64_t{0};
    for (const llvm::StringRef name : llvm::split(with, ' '))
      mask &= flagsOf(name);
    for (const llvm::StringRef name : llvm::split(without, ' '))
      mask &= ~flagsOf(name);
    if (!std::has_single_bit(mask))
      failures += formatted("\nthe flags of {} do not single out one bit: {:#x}", with.str(), mask);
  }
  if (!failures.empty())
    llvm::reportFatalUsageError(failures.c_str());
  return formatted("constexpr std::array<std::uint64_t, kLlvmFlagCount> kFlagMasks{{{:#x}}};\n",
                   fmt::join(masks, ", "));
}

} // namespace gcnregs::isa
