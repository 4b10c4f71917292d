// Opcodes are matched by the start of LLVM's name, which is the same in every generation even
// where the mnemonic changed (S_ADD_U32 is s_add_co_u32 on gfx12). The first match wins.

#include "isa/opcodes.h"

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
    {"S_SEXT_I32_I16", {.operation = Operation::SignExtend16}},
    {"S_LOAD_DWORDX2_SGPR_IMM", {}}, // It has a third source.
    {"S_LOAD_B64_SGPR_IMM", {}},
    {"S_LOAD_DWORDX2_", {.operation = Operation::ScalarLoad}},
    {"S_LOAD_B64_", {.operation = Operation::ScalarLoad}},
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

} // namespace

OpcodeFacts factsOf(std::string_view name) {
  for (const Row& row : kRows)
    if (name.starts_with(row.prefix))
      return row.facts;
  return {};
}

} // namespace gcnregs::isa
