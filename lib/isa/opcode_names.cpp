// A constant table of the facts about opcodes that LLVM's tables lack. Each row pairs a fact with
// patterns for opcode names. The patterns match the stem of LLVM's pseudo opcode, which stays the
// same when a generation renames an instruction: S_ADD_U32 also covers gfx12's s_add_co_u32.
//
// The facts are from the descriptions of the opcodes in AMD's ISA manuals. If two rows set the same
// field, the later row wins. tests/data/opcode-patterns.txt shows what each pattern matches.

#include "isa/opcode_names.h"

#include <llvm/ADT/StringExtras.h>

#include <array>
#include <tuple>

namespace gcnregs::isa {
namespace {

constexpr auto kFacts = std::to_array<NamedFact>({
    {Format::Vopd, "V_DUAL_*"},
    {Unit::VectorMemory, "TENSOR_*"},
    {Space::Buffer, "S_BUFFER_*"},
    {Space::Scratch, "S_SCRATCH_*"},
    {Space::Global, "TENSOR_*"},
    // These are encoded as memory instructions, but only move data between lanes or read a clock.
    {Space::None, "DS_*PERMUTE_* DS_SWIZZLE_B32 S_MEMTIME S_MEMREALTIME"},

    // A join resumes at an address that the matching fork already leads to, so it needs no edge.
    {Flow::Next, "S_CBRANCH_JOIN"},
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
    {Operation::Multiply, "S_MUL_I32 V_MUL_LO_* V_MUL_U32_U24 V_MUL_I32_I24"},
    {Operation::MultiplyHigh, "S_MUL_HI_* V_MUL_HI_*"},
    {Operation::And, "S_AND_B* S_AND_SAVEEXEC_B* V_AND_B*"},
    {Operation::AndNot, "S_ANDN2_B*"},
    {Operation::Or, "S_OR_B* S_OR_SAVEEXEC_B* V_OR_B*"},
    {Operation::OrNot, "S_ORN2_B*"},
    {Operation::Xor, "S_XOR_B* V_XOR_B*"},
    {Operation::Xnor, "S_XNOR_B* V_XNOR_B*"},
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

    {Relation::Less, "S_CMP*_LT_I32 S_CMP*_LT_U32"},
    {Relation::Equal, "S_CMP*_EQ_I32 S_CMP*_EQ_U32 S_BITCMP0_B32"},
    {Relation::AtMost, "S_CMP*_LE_I32 S_CMP*_LE_U32"},
    {Relation::Greater, "S_CMP*_GT_I32 S_CMP*_GT_U32"},
    {Relation::Unequal, "S_CMP*_LG_I32 S_CMP*_LG_U32 S_BITCMP1_B32"},
    {Relation::AtLeast, "S_CMP*_GE_I32 S_CMP*_GE_U32"},

    {WaitKind::Loads, "S_WAITCNT_VMCNT S_WAIT_LOADCNT"},
    {WaitKind::Samples, "S_WAIT_SAMPLECNT"},
    {WaitKind::Bvh, "S_WAIT_BVHCNT"},
    {WaitKind::Lds, "S_WAITCNT_LGKMCNT S_WAIT_DSCNT"},
    {WaitKind::Scalars, "S_WAIT_KMCNT"},
    {WaitKind::Exports, "S_WAITCNT_EXPCNT S_WAIT_EXPCNT"},
    {WaitKind::Async, "S_WAIT_ASYNCCNT"},
    {WaitKind::Tensors, "S_WAIT_TENSORCNT"},
    {WaitKind::Translations, "S_WAIT_XCNT"},
    {WaitKind::Combined, "S_WAITCNT"},
    {WaitKind::LoadsAndLds, "S_WAIT_LOADCNT_DSCNT"},
    {WaitKind::StoresAndLds, "S_WAIT_STORECNT_DSCNT"},
    {WaitKind::Idle, "S_WAIT_IDLE"},
    {WaitKind::Stores, "S_WAITCNT_VSCNT S_WAIT_STORECNT"},
    {WaitKind::Alu, "S_WAITCNT_DEPCTR"},
    {WaitKind::Nop, "S_NOP"},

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
                           "S_SUBB_U32 V_SUB_U* V_SUB_I* V_SUBB* V_SUBREV_U* "
                           "V_SUB*_CO_* S_CMP_*_U* S_CMP_*_I32 V_CMP*_U32 V_CMP*_I32"},
    {Trait::Subtracts, "S_SUB_U* S_SUB_I32 S_SUBB_U32 V_SUB_U* V_SUB_I* V_SUBB* V_SUBREV_U* "
                       "V_SUB*_CO_* V_DUAL_*SUB_U32*"},
    {Trait::ReadsTwice, "V_DIV_SCALE_*"},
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
    {Trait::AddsWords, "S_ADD_U32 S_ADD_I32 S_ADDK_I32 S_SUB_U32 S_SUB_I32 V_ADD_U32 V_ADD_CO_U32 "
                       "V_SUB_U32 V_SUB_CO_U32 V_ADD3_U32 V_LSHL_ADD_U32 V_MAD_U32_U24"},
    {Trait::AddsPairs, "S_ADD_U64 V_ADD_U64 V_LSHL_ADD_U64 V_MAD_*64_*32"},
    {Trait::MakesCarry, "S_ADD_U32 S_SUB_U32 V_ADD_CO_U32 V_SUB_CO_U32"},
    {Trait::TakesCarry, "S_ADDC_U32 S_SUBB_U32 V_ADDC_U32 V_SUBB_U32 V_SUBBREV_U32"},
    {Trait::Multiplies24, "V_MUL_U32_U24 V_MUL_I32_I24 V_MAD_U32_U24 V_MAD_I32_I24"},
    {Trait::HasOwnFormat, "TBUFFER_*"},
    {Trait::IndexesBuffer, "BUFFER_*_IDXEN* BUFFER_*_BOTHEN*"},
    {Trait::HasWordTruthTable, "V_BITOP3_B32"},
    {Trait::FindsEqualFloats, "*_CMP*_EQ_F*"},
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
    {Trait::IsSigned, "S_CMP*_I32"},
    {Trait::TestsBit, "S_BITCMP*_B32"},
    {Trait::LoadsToLds, "BUFFER_LOAD_*_LDS* *_LOAD_LDS_* *_TO_LDS*"},
    {Trait::StoresFromLds, "*_FROM_LDS* BUFFER_STORE_LDS_DWORD"},
    {Trait::CopiesTwoWords, "*_LDS_B64*"},
    {Trait::CopiesThreeWords, "*_LDS_DWORDX3* *_DWORDX3_LDS*"},
    {Trait::CopiesFourWords, "*_LDS_DWORDX4* *_DWORDX4_LDS* *_LDS_B128*"},
    {Trait::AddressesByLane, "DS_*_ADDTID_B32"},
    {Trait::HasOtherLdsAddress, "DS_*_SRC2_* DS_APPEND DS_CONSUME DS_BVH_* DS_CONDXCHG32_RTN_B64 "
                                "DS_ATOMIC_*BARRIER_* BUFFER_STORE_LDS_DWORD"},
    {Trait::TransposesLds, "DS_*_TR*"},
    {Trait::EndsIndexing, "S_SET_GPR_IDX_OFF"},
    {Trait::Samples, "IMAGE_SAMPLE* IMAGE_GATHER4* IMAGE_GET_LOD* IMAGE_MSAA_LOAD*"},
    {Trait::TracesRay, "IMAGE_BVH*"},
    {Trait::IsAsync, "*_ASYNC_*"},
    {Trait::MovesTensor, "TENSOR_LOAD_* TENSOR_STORE_*"},
    {Trait::CountsAsLoad, "GLOBAL_INV BUFFER_WBL2"},
    {Trait::ReturnsLate,
     "S_SENDMSG_RTN_* S_GET_BARRIER_STATE* S_BARRIER_SIGNAL_ISFIRST* S_BARRIER_LEAVE"},
    {Trait::LoadsParameter, "LDS_PARAM_LOAD LDS_DIRECT_LOAD DS_PARAM_LOAD DS_DIRECT_LOAD"},
    {Trait::Interpolates, "V_INTERP_P10_* V_INTERP_P2_F32 V_INTERP_P2_*F16_F32"},
    {Trait::MovesLowHalf, "*_LOAD_*BYTE_D16* *_LOAD_SHORT_D16* *_LOAD_FORMAT_D16_X_* "
                          "DS_READ_*_D16* *_STORE_BYTE* *_STORE_SHORT* DS_WRITE_B8* DS_WRITE_B16*"},
    {Trait::MovesHighHalf, "*_D16_HI*"},
    {Trait::MovesByte, "*_LOAD_*BYTE* *_STORE_BYTE* DS_READ_U8* DS_READ_I8* DS_WRITE_B8* "
                       "*_LDS_B8*"},
    {Trait::MovesShort, "*_LOAD_*SHORT* *_STORE_SHORT* DS_READ_U16* DS_READ_I16* DS_WRITE_B16*"},
    {Trait::SignalsBarrier, "S_BARRIER S_BARRIER_SIGNAL*"},
    {Trait::WaitsAtBarrier, "S_BARRIER S_BARRIER_WAIT"},
    {Trait::ArrivesAsync, "DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64"},
    {Trait::Prefetches, "*_PREFETCH_B8* S_*PREFETCH_*"},
    {Trait::PrefetchesCode, "S_INST_PREFETCH"},
    {Trait::ReturnsFromTrap, "S_RFE_*"},
    {Trait::SetsDenormMode, "S_DENORM_MODE"},
    {Trait::SetsPriority, "S_SETPRIO"},
    {Trait::SkipsVectors, "S_SETVSKIP"},
    {Trait::IsFloatAtomic, "*_ATOMIC_F* *_ATOMIC_*_F32* *_ATOMIC_*_F64*"},
    {Trait::IsDouble, "V_*_F64 V_CVT_F64_*"},
    {Trait::IsDoubleFma, "V_FMA_F64 V_FMAC_F64"},
    {Trait::IsWideMad, "V_MAD_U64_U32 V_MAD_I64_I32"},
    {Trait::ForwardsAlways, "V_CVT_SCALEF32_SR_PK_FP4_*"},
    {Trait::StartsClause, "S_CLAUSE"},
    {Trait::DelaysAlu, "S_DELAY_ALU"},
    {Trait::SendsMessage, "S_SENDMSG S_SENDMSGHALT S_TTRACEDATA"},
    {Trait::UsesM0Early, "S_MOVREL* DS_*_ADDTID_B32 V_INTERP_*"},
    {Trait::GetsHardwareRegister, "S_GETREG_B32"},
    {Trait::ReadsFirstLane, "V_READFIRSTLANE_B32"},
    {Trait::PermutesLanes, "V_PERMLANE*"},
    {Trait::SwapsLanes, "V_PERMLANE*_SWAP_B32"},
    {Trait::ReadsVccEarly, "V_DIV_FMAS_*"},
    {Trait::IsVectorNop, "V_NOP"},
    {Trait::HasF32Inputs, "V_MFMA_F32_*X1F32 V_MFMA_F32_*X2F32 V_MFMA_F32_*X4F32 V_WMMA_*X4_F32"},
    {Trait::HasF64Inputs, "V_MFMA_F64_*"},
    {Trait::HasIntegerInputs, "V_*WMMA*_IU8 V_*WMMA*_IU4"},
    {Trait::HasByteFloatInputs, "V_WMMA_*_FP8 V_WMMA_*_BF8"},
    {Trait::ChoosesFormats, "V_WMMA_*_F8F6F4"},
    {Trait::IsScaled, "V_WMMA_SCALE*"},
    {Trait::HasTwoOffsets, "DS_READ2* DS_WRITE2* DS_WRXCHG2*"},
    {Trait::HasStride64, "DS_*2ST64_*"},
    {Trait::AllowsOddTuple, "DS_READ_B96_TR_B6 *_LOAD_TR6_B96* IMAGE_*"},
    {Trait::IsSparse, "V_SMFMAC_*"},
});

struct FactSetter {
  Opcode& opcode;

  void operator()(Format format) const {
    opcode.format = format;
    opcode.unit = Unit::Vector;
  }
  void operator()(Unit unit) const { opcode.unit = unit; }
  void operator()(Space space) const { opcode.space = space; }
  void operator()(Flow flow) const { opcode.flow = flow; }
  void operator()(Condition condition) const { opcode.condition = condition; }
  void operator()(Operation operation) const { opcode.operation = operation; }
  void operator()(Relation relation) const { opcode.relation = relation; }
  void operator()(WaitKind kind) const { opcode.waitKind = kind; }
  void operator()(Trait trait) const { opcode.set(trait, true); }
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
  llvm::StringRef rest = stem;
  auto [piece, later] = llvm::StringRef(pattern).split('*');
  if (piece.size() == pattern.size())
    return stem == pattern;
  if (!rest.consume_front(piece))
    return false;
  while (later.contains('*')) {
    std::tie(piece, later) = later.split('*');
    const size_t place = std::string_view(rest).find(piece);
    if (place == std::string_view::npos)
      return false;
    rest = rest.drop_front(place + piece.size());
  }
  return rest.ends_with(later);
}

void PatternIndex::add(std::string_view patterns, unsigned row) {
  for (const std::string_view pattern : llvm::split(patterns, ' '))
    if (const size_t star = pattern.find('*'); star == std::string_view::npos)
      wholeStems.emplace(pattern, row);
    else
      wildcards.push_back(
          {pattern, pattern.substr(0, star), pattern.substr(pattern.rfind('*') + 1), row});
}

std::vector<unsigned> PatternIndex::rowsOf(std::string_view stem) const {
  std::vector<unsigned> rows;
  for (const auto& [whole, row] : llvm::make_range(wholeStems.equal_range(stem)))
    rows.push_back(row);
  for (const Wildcard& wildcard : wildcards)
    if (stem.starts_with(wildcard.start) && stem.ends_with(wildcard.end) &&
        matchesPattern(stem, wildcard.pattern))
      rows.push_back(wildcard.row);
  std::ranges::sort(rows);
  return rows;
}

void addFactsByName(Opcode& opcode, std::string_view stem) {
  static const PatternIndex index(kFacts);
  for (const unsigned row : index.rowsOf(stem))
    std::visit(FactSetter{opcode}, kFacts.at(row).fact);
}

} // namespace gcnregs::isa
