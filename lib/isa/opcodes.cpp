// Opcodes are matched by the start of LLVM's name, which is the same in every generation even
// where the mnemonic changed (S_ADD_U32 is s_add_co_u32 on gfx12). The first match wins.

#include "isa/opcodes.h"

#include <llvm/ADT/StringExtras.h>

#include <array>

namespace gcnregs::isa {
namespace {

struct Row {
  std::string_view prefix;
  OpcodeFacts facts;
};

constexpr auto kRows = std::to_array<Row>({
    {"S_BRANCH", {.flow = Flow::Branch}},
    {"S_CBRANCH_G_FORK", {.flow = Flow::ComputedJump}},
    {"S_CBRANCH_JOIN", {}}, // Resumes at a place that its fork already leads to.
    {"S_CBRANCH_", {.flow = Flow::ConditionalBranch}},
    {"S_SUBVECTOR_LOOP_", {.flow = Flow::ConditionalBranch, .indexesRegisters = true}},
    {"S_CALL_", {.flow = Flow::Call}},
    {"S_SWAPPC_", {.flow = Flow::IndirectCall}},
    {"S_SETPC_", {.flow = Flow::IndirectJump}},
    {"S_ADD_PC_", {.flow = Flow::ComputedJump, .addsToPc = true}},
    {"S_ENDPGM", {.flow = Flow::End}},
    {"S_RFE_", {.flow = Flow::End}},
    {"V_ILLEGAL", {.flow = Flow::End}},
    {"S_CODE_END", {.flow = Flow::Padding}},

    {"S_GETPC_", {.operation = Operation::GetPc}},
    {"S_MOV_B", {.operation = Operation::Move}},
    {"S_MOVK_I32", {.operation = Operation::Move, .hasSimm16 = true}},
    {"S_ADD_U32", {.operation = Operation::Add}},
    {"S_ADDC_U32", {.operation = Operation::AddCarry}},
    {"S_ADD_I32", {.operation = Operation::AddSigned}},
    {"S_ADD_U64", {.operation = Operation::AddSigned}},
    {"S_ADDK_I32", {.operation = Operation::AddSigned, .hasSimm16 = true}},
    {"S_SUB_U32", {.operation = Operation::Subtract}},
    {"S_SUBB_U32", {.operation = Operation::SubtractBorrow}},
    {"S_AND_B32", {.operation = Operation::And}},
    {"S_LSHR_B32", {.operation = Operation::ShiftRight}},
    {"S_SEXT_I32_I16", {.operation = Operation::SignExtend16}},
    {"S_LOAD_", {.operation = Operation::ScalarLoad}},
    {"V_WRITELANE_B32", {.operation = Operation::WriteLane}},
    {"V_READLANE_B32", {.operation = Operation::ReadLane}},
    {"S_SET_VGPR_MSB", {.operation = Operation::SetVgprBanks}},

    {"S_MOVREL", {.indexesRegisters = true}},
    {"V_MOVREL", {.indexesRegisters = true}},
    {"V_SWAPREL", {.indexesRegisters = true}},
    {"S_SET_GPR_IDX_ON", {.indexesRegisters = true}},

    {"SCRATCH_", {.usesFlatScratch = true}},
    {"S_SCRATCH_", {.usesFlatScratch = true}},
    {"IMAGE_", {.isImage = true}},
    {"V_WMMA_LD_SCALE", {.isPrefix = true}},
    {"V_MFMA_LD_SCALE", {.isPrefix = true}},
    {"V_CMP", {.isCompare = true}},
});

struct TraitRow {
  Trait trait;
  std::string_view patterns; ///< Starts of names, in which * stands for any text.
};

// Taken from the opcodes' descriptions in AMD's ISA manuals.
constexpr auto kTraits = std::to_array<TraitRow>({
    {Trait::Accumulates, "V_PK_FMAC_F16"},
    {Trait::Merges,
     "S_BITSET S_CMOV V_CVT_PKACCUM V_CVT_SR_ V_CVT_SCALEF32_SR_FP8 V_CVT_SCALEF32_SR_BF8 "
     "V_CVT_SCALEF32_SR_PK_FP4 V_CVT_SCALEF32_PK_FP4 V_CVT_SCALEF32_PK_FP8 V_CVT_SCALEF32_PK_BF8 "
     "V_CVT_PK_FP8 V_CVT_PK_BF8 *LOAD*BYTE_D16 *LOAD*SHORT_D16 *LOAD_D16_ "
     "*LOAD_FORMAT_D16_X_ *LOAD_FORMAT_D16_HI DS_READ*_D16"},
    {Trait::Selects, "V_CNDMASK S_CSELECT"},
    {Trait::Blends, "V_PERM_B32 V_ALIGNB V_BFI_ V_PACK_ S_PACK_ V_CVT_PK V_SWAP_ V_PERMLANE*_SWAP"},
    {Trait::MaskComesFirst, "V_BFI_"},
    {Trait::PlaceComesSecond, "V_CVT_PK_U8_F32"},
    {Trait::WritesSource, "S_SUBVECTOR_LOOP_BEGIN"},
    {Trait::OnesAbsorb, "S_OR_B V_OR_B"},
    {Trait::ShiftsDown, "V_LSHR*_B64 V_ASHR*_I64 S_LSHR_B64 S_ASHR_I64 S_BFE_*64"},
    {Trait::ZeroAbsorbs,
     "S_AND_B V_AND_B S_MUL_I32 S_MUL_HI_ V_MUL_LO_ V_MUL_HI_ V_MUL_U32_U24 V_MUL_I32_I24"},
    {Trait::ByHalves, "S_MOV_B64 V_MOV_B64 S_CSELECT_B64 S_AND_B64 S_OR_B64 S_XOR_B64 S_NOT_B64 "
                      "S_ANDN2_B64 S_ORN2_B64"},
    {Trait::CarriesUp,
     "V_MAD_U64_U32 V_MAD_I64_I32 V_MAD_CO_*64_ V_MAD_NC_*64_ V_LSHL*_B64 S_LSHL_B64 "
     "V_LSHL_ADD_U64 S_ADD_U64 S_SUB_U64 S_MUL_U64 V_ADD*_U64 V_SUB*_U64 V_MUL_U64"},
    {Trait::PackedF32, "V_PK_ADD_F32 V_PK_MUL_F32 V_PK_FMA_F32"},
    {Trait::PackedMove, "V_PK_MOV_B32"},
    {Trait::Packed, "V_PK_ V_*_MIX V_DOT V_WMMA V_SWMMAC V_MFMA V_SMFMAC V_ACCVGPR"},
    {Trait::FirstHalfSelects, "V_DUAL_CNDMASK"},
    {Trait::SecondHalfSelects, "V_DUAL_*_X_CNDMASK"},
    {Trait::Dual, "V_DUAL_"},
    {Trait::CancelsItself, "S_XOR_B V_XOR_B S_XNOR_B V_XNOR_B S_ANDN2_B S_SUB_*32 V_SUB_U V_SUB_I "
                           "S_SUBB_ V_SUBB V_SUBREV_U V_SUBREV_NC_ V_SUB*_CO_ V_SUB_NC_ S_CMP_*_U "
                           "S_CMP_*_I V_CMP*_U32 V_CMP*_I32"},
    {Trait::And, "S_AND_B S_AND_SAVEEXEC"},
    {Trait::AndNot, "S_ANDN2_B"},
    {Trait::Or, "S_OR_B S_ORN2_B"},
    {Trait::Move, "S_MOV_B"},
    {Trait::SavesExec, "S_*_SAVEEXEC S_*_WREXEC"},
    {Trait::IgnoresM0, "DS_"},
    {Trait::NeedsM0, "DS_GWS DS_*ADDTID DS_APPEND DS_CONSUME DS_ORDERED DS_PARAM DS_DIRECT"},
    {Trait::WritesAnyVgpr, "V_MOVRELD V_MOVRELSD V_SWAPREL S_SET_GPR_IDX_ON"},
    {Trait::WritesAnySgpr, "S_MOVRELD S_MOVRELSD"},
    {Trait::Memory, "BUFFER_ TBUFFER_ FLAT_ GLOBAL_ SCRATCH_ CLUSTER_ DS_ IMAGE_ TENSOR_ EXP "
                    "S_LOAD_ S_STORE_ S_BUFFER_ S_ATOMIC_ S_SCRATCH_"},
    {Trait::Buffer, "BUFFER_"},
    {Trait::Shuffles, "DS_*PERMUTE DS_SWIZZLE"},
    {Trait::Traps, "S_TRAP S_SETHALT S_SETKILL S_SENDMSGHALT"},
    {Trait::BranchesIfNoLanes, "S_CBRANCH_EXECZ"},
    {Trait::SetsHardwareRegister, "S_SETREG"},
    {Trait::HasConstant, "V_MADAK V_MADMK V_FMAAK V_FMAMK"},
});

bool matches(llvm::StringRef name, llvm::StringRef pattern) {
  const auto [start, rest] = pattern.split('*');
  if (!name.consume_front(start))
    return false;
  return llvm::all_of(llvm::split(rest, '*'),
                      [&](llvm::StringRef piece) { return name.contains(piece); });
}

} // namespace

OpcodeFacts factsOf(std::string_view name) {
  const auto* row =
      std::ranges::find_if(kRows, [&](const Row& row) { return name.starts_with(row.prefix); });
  OpcodeFacts facts = row == kRows.end() ? OpcodeFacts() : row->facts;
  for (const auto& [trait, patterns] : kTraits)
    facts.traits[static_cast<size_t>(trait)] =
        llvm::any_of(llvm::split(patterns, ' '),
                     [&](llvm::StringRef pattern) { return matches(name, pattern); });
  return facts;
}

} // namespace gcnregs::isa
