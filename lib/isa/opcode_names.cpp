// The facts are from the descriptions of the opcodes in AMD's ISA manuals. Where two rows set the
// same field, the later one holds. tests/data/opcode-patterns.txt shows what each pattern matches.

#include "isa/opcode_names.h"

#include <llvm/ADT/StringExtras.h>

#include <array>

namespace gcnregs::isa {
namespace {

constexpr auto kFacts = std::to_array<NamedFact>({
    {Format::Vopd, "V_DUAL_*"},
    {Space::Buffer, "S_BUFFER_*"},
    {Space::Scratch, "S_SCRATCH_*"},
    {Space::Global, "TENSOR_*"},
    // These are encoded as memory instructions, but only move data between lanes or read a clock.
    {Space::None, "DS_*PERMUTE_* DS_SWIZZLE_B32 S_MEMTIME S_MEMREALTIME"},

    {Flow::Next, "S_CBRANCH_JOIN"}, // It resumes at a place that its fork already leads to.
    {Flow::ConditionalBranch, "S_CBRANCH_I_FORK S_SUBVECTOR_LOOP_*"},
    {Flow::ComputedJump, "S_CBRANCH_G_FORK S_ADD_PC_I64"},
    {Flow::End, "S_RFE_* V_ILLEGAL"},
    {Flow::Padding, "S_CODE_END"},
    {Condition::Scc0, "S_CBRANCH_SCC0"},
    {Condition::Scc1, "S_CBRANCH_SCC1"},
    {Condition::Vccz, "S_CBRANCH_VCCZ"},
    {Condition::Vccnz, "S_CBRANCH_VCCNZ"},
    {Condition::Execz, "S_CBRANCH_EXECZ"},
    {Condition::Execnz, "S_CBRANCH_EXECNZ"},

    {Operation::GetPc, "S_GETPC_B64"},
    {Operation::Move, "S_MOV_B* S_MOVK_I32 V_MOV_B32 V_MOV_B64 V_ACCVGPR_*"},
    {Operation::Select, "S_CSELECT_B* V_CNDMASK_B* V_DUAL_CNDMASK_*"},
    {Operation::Add, "S_ADD_U32"},
    {Operation::AddCarry, "S_ADDC_U32"},
    {Operation::AddSigned, "S_ADD_I32 S_ADD_U64 S_ADDK_I32"},
    {Operation::Subtract, "S_SUB_U32 S_SUB_I32 S_SUB_U64"},
    {Operation::SubtractBorrow, "S_SUBB_U32"},
    {Operation::Absolute, "S_ABS_I32"},
    {Operation::Multiply, "S_MUL_I32 S_MUL_HI_* V_MUL_LO_* V_MUL_HI_* V_MUL_U32_U24 V_MUL_I32_I24"},
    {Operation::CompareAtLeast, "S_CMP_GE_I32"},
    {Operation::And, "S_AND_B* S_AND_SAVEEXEC_B* V_AND_B*"},
    {Operation::AndNot, "S_ANDN2_B*"},
    {Operation::Or, "S_OR_B* V_OR_B*"},
    {Operation::OrNot, "S_ORN2_B*"},
    {Operation::Xor, "S_XOR_B* V_XOR_B* S_XNOR_B* V_XNOR_B*"},
    {Operation::Not, "S_NOT_B* V_NOT_B32"},
    {Operation::BitOp3, "V_BITOP3_B*"},
    {Operation::ShiftLeft, "S_LSHL_B* V_LSHL_B* V_LSHLREV_B32 V_LSHLREV_B64"},
    {Operation::ShiftRight, "S_LSHR_B* V_LSHR_B* V_LSHRREV_B32 V_LSHRREV_B64"},
    {Operation::ShiftRightSigned, "S_ASHR_I* V_ASHR_I* V_ASHRREV_I32 V_ASHRREV_I64"},
    {Operation::ExtractBits, "S_BFE_U32 V_BFE_U32"},
    {Operation::SignExtend16, "S_SEXT_I32_I16"},
    {Operation::WriteLane, "V_WRITELANE_B32"},
    {Operation::ReadLane, "V_READLANE_B32"},
    {Operation::SetVgprBanks, "S_SET_VGPR_MSB"},
    {Operation::SetHardwareRegister, "S_SETREG_*"},

    {Trait::Accumulates, "V_PK_FMAC_F16"},
    {Trait::Merges, "S_BITSET* S_CMOV* V_CVT_PKACCUM_* V_CVT_SR_* V_CVT_SCALEF32_SR_FP8_* "
                    "V_CVT_SCALEF32_SR_BF8_* V_CVT_SCALEF32_SR_PK_FP4_* V_CVT_SCALEF32_PK_FP4_* "
                    "V_CVT_SCALEF32_PK_FP8_* V_CVT_SCALEF32_PK_BF8_* V_CVT_PK_FP8_* V_CVT_PK_BF8_* "
                    "*_LOAD_*BYTE_D16* *_LOAD_SHORT_D16* *_LOAD_FORMAT_D16_X_* "
                    "*_LOAD_FORMAT_D16_HI_* DS_READ_*_D16* *_LOAD_BLOCK*"},
    {Trait::WritesSource, "S_SUBVECTOR_LOOP_BEGIN"},
    {Trait::Compares, "V_CMP*"},
    {Trait::IgnoresSources, "V_CMP*_T_* V_CMP*_TRU_* V_CMP*_F_*"},
    {Trait::CancelsItself, "S_XOR_B* V_XOR_B* S_XNOR_B* V_XNOR_B* S_ANDN2_B* S_SUB_U* S_SUB_I32 "
                           "S_SUBB_U32 V_SUB_U* V_SUB_I* V_SUBB* V_SUBREV_U* V_SUBREV_I* "
                           "V_SUB*_NC_* V_SUB*_CO_* S_CMP_*_U* S_CMP_*_I32 V_CMP*_U32 V_CMP*_I32"},
    {Trait::Blends, "V_PERM_B32 V_ALIGNB* V_BFI_B32 V_PACK_* S_PACK_* V_CVT_PK* V_SWAP_B* "
                    "V_PERMLANE*_SWAP_B32 S_BFE_*64"},
    {Trait::FirstChooses, "V_BFI_B32"},
    {Trait::SecondChooses, "V_CVT_PK_U8_F32 S_BFE_*64"},
    {Trait::AmountComesFirst, "V_LSHLREV_B* V_LSHRREV_B* V_ASHRREV_I*"},
    {Trait::CarriesUp, "V_MAD_U64_U32 V_MAD_I64_I32 V_MAD_NC_*64_* V_LSHL*_B64 S_LSHL_B64 "
                       "V_LSHL_ADD_U64 S_ADD_U64 S_SUB_U64 S_MUL_U64 V_ADD*_U64 V_SUB*_U64 "
                       "V_MUL_U64"},
    {Trait::PackedF32, "V_PK_ADD_F32 V_PK_MUL_F32 V_PK_FMA_F32"},
    {Trait::PackedMove, "V_PK_MOV_B32"},
    {Trait::SecondSelects, "V_DUAL_*_X_CNDMASK_B32"},
    {Trait::SavesExec, "S_*_SAVEEXEC_B* S_*_WREXEC_B*"},
    {Trait::NeedsM0, "DS_GWS_* DS_*_ADDTID_B32 DS_APPEND DS_CONSUME DS_ORDERED_COUNT"},
    {Trait::IndexesRegisters, "S_MOVREL* V_MOVREL* V_SWAPREL_B32 S_SET_GPR_IDX_ON "
                              "S_SUBVECTOR_LOOP_*"},
    {Trait::WritesAnyVgpr, "V_MOVRELD_B32 V_MOVRELSD_* V_SWAPREL_B32 S_SET_GPR_IDX_ON"},
    {Trait::WritesAnySgpr, "S_MOVRELD_B* S_MOVRELSD_*"},
    {Trait::MovesBlock, "*_LOAD_BLOCK* *_STORE_BLOCK*"},
    {Trait::Traps, "S_TRAP S_SETHALT S_SETKILL S_SENDMSGHALT"},
    {Trait::AddsToPc, "S_ADD_PC_I64"},
    {Trait::HasConstant, "V_MADAK_* V_MADMK_* V_FMAAK_* V_FMAMK_*"},
    {Trait::IsPrefix, "V_WMMA_LD_SCALE* V_MFMA_LD_SCALE*"},
});

struct FactSetter {
  Opcode& opcode;

  void operator()(Format format) const {
    opcode.format = format;
    opcode.unit = Unit::Vector;
  }
  void operator()(Space space) const { opcode.space = space; }
  void operator()(Flow flow) const { opcode.flow = flow; }
  void operator()(Condition condition) const { opcode.condition = condition; }
  void operator()(Operation operation) const { opcode.operation = operation; }
  void operator()(Trait trait) const { opcode.traits.set(static_cast<size_t>(trait)); }
};

} // namespace

std::span<const NamedFact> namedFacts() { return kFacts; }

std::string stemOf(std::string_view name) {
  std::string stem;
  for (const llvm::StringRef part : llvm::split(name, '_'))
    if (llvm::none_of(part, llvm::isLower))
      stem.append(stem.empty() ? "" : "_").append(part);
  // Some of LLVM's names have the mnemonic twice, as in V_PACK_B32_F16V_PACK_B32_F16.
  for (size_t end = 1; end < stem.size(); ++end)
    if (llvm::isDigit(stem[end - 1]) && stem.compare(end, 2, "V_") == 0)
      stem.resize(end);
  return stem;
}

bool matchesPattern(std::string_view stem, std::string_view pattern) {
  const size_t star = pattern.find('*');
  if (star == std::string_view::npos)
    return stem == pattern;
  if (!stem.starts_with(pattern.substr(0, star)))
    return false;
  for (size_t end = star; end <= stem.size(); ++end)
    if (matchesPattern(stem.substr(end), pattern.substr(star + 1)))
      return true;
  return false;
}

void addFactsByName(Opcode& opcode) {
  const std::string stem = stemOf(opcode.name);
  for (const auto& [fact, patterns] : kFacts)
    if (llvm::any_of(llvm::split(patterns, ' '),
                     [&](llvm::StringRef pattern) { return matchesPattern(stem, pattern); }))
      std::visit(FactSetter{opcode}, fact);
}

} // namespace gcnregs::isa
