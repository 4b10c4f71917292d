#include "analysis/dataflow/register_use.h"
#include "analysis/liveness/liveness.h"
#include "analysis/undefined/undefined_reads.h"
#include "analysis/values/value_query.h"
#include "snippet.h"

#include <doctest/doctest.h>

namespace gcnregs::test {
namespace {

using namespace analysis;

/// Each block's successors, as in "1,2 2 -".
std::string edgesOf(const Function& function) {
  std::string text;
  for (const Block& block : function.blocks) {
    std::string own;
    for (const BlockId next : std::set(block.successors.begin(), block.successors.end()))
      own += (own.empty() ? "" : ",") + std::to_string(next);
    text += (text.empty() ? "" : " ") + (own.empty() ? "-" : own);
  }
  return text;
}

std::string addressOf(const std::string& label) {
  return "s_getpc_b64 s[4:5]; 1: s_add_u32 s4, s4, " + label + "-1b; s_addc_u32 s5, s5, 0;";
}

TEST_CASE("a graph has a block for each place where paths part or meet") {
  CHECK(edgesOf(Snippet("gfx900", "s_cbranch_scc1 a; s_nop 0; a: s_endpgm").body()) == "1,2 2 -");
  CHECK(edgesOf(Snippet("gfx900", "s_nop 0; a: s_nop 0; s_cbranch_scc1 a; s_endpgm").body()) ==
        "1 1,2 -");
  CHECK(edgesOf(Snippet("gfx900", "s_branch a; .long -1; a: s_endpgm; s_nop 1").body()) == "1 -");
  const Snippet jump("gfx900", addressOf("a") + "s_setpc_b64 s[4:5]; v_mov_b32 v9, 0; a: s_endpgm");
  CHECK(edgesOf(jump.body()) == "1 -");
  CHECK(jump.analysis.isExact());
  CHECK(jump.analysis.used.vgprs == 0);
}

TEST_CASE("a callee is built once, however many calls reach it") {
  const Snippet snippet("gfx900",
                        addressOf("f") + "s_cbranch_scc1 a;" + addressOf("g") +
                            "a: s_swappc_b64 s[30:31], s[4:5]; s_call_b64 s[30:31], f; s_endpgm;"
                            "f: v_mov_b32 v5, 0; s_setpc_b64 s[30:31];"
                            "g: v_mov_b32 v7, 0; s_endpgm");
  const Function& body = snippet.body();
  REQUIRE(body.calls.size() == 2);
  const auto& callees = body.blocks[body.calls[0]].callees;
  REQUIRE(callees.size() == 2);
  CHECK(llvm::is_contained(callees, body.blocks[body.calls[1]].callees.front()));
  CHECK(callees[0]->mayReturn != callees[1]->mayReturn);
  CHECK(snippet.analysis.functions.size() == 3);
  CHECK(snippet.analysis.used.vgprs == 8);
  CHECK(snippet.analysis.isExact());
}

TEST_CASE("a callee may be told where to go") {
  const Snippet snippet("gfx900",
                        addressOf("g") +
                            "s_call_b64 s[30:31], f; s_endpgm;"
                            "f: s_swappc_b64 s[28:29], s[4:5]; s_setpc_b64 s[30:31];"
                            "g: v_mov_b32 v7, 0; s_setpc_b64 s[28:29]; v_mov_b32 v9, 0; s_endpgm");
  CHECK(snippet.analysis.isExact());
  CHECK(snippet.analysis.used.vgprs == 8);
}

TEST_CASE("a value is a base and an offset") {
  auto addressLoaded = [](const std::string& text) {
    const Snippet snippet("gfx900",
                          text + "; s_load_dword s20, s[4:5], 8; s_endpgm; f: s_mov_b32 s4, 0;"
                                 "g: s_setpc_b64 s[12:13]");
    return addressOfLoad(snippet.site(snippet.body().instructions.size() - 2));
  };
  const Value argument{Value::Base::Entry, 0, 24};
  const std::string add = "s_add_u32 s4, s0, 16; s_addc_u32 s5, s1, 0;";
  CHECK(addressLoaded(add) == argument);
  CHECK(
      addressLoaded(add + "v_writelane_b32 v1, s4, 3; s_mov_b32 s4, 0; v_readlane_b32 s4, v1, 3") ==
      argument);
  CHECK(addressLoaded(add + "s_call_b64 s[12:13], g") == argument);
  CHECK(addressLoaded(add + "s_call_b64 s[12:13], f") == Value());
  CHECK(addressLoaded(add + "a: s_add_u32 s4, s4, 4; s_cbranch_scc1 a") == Value());
}

TEST_CASE("a VGPR is a constant if all paths write the same one") {
  auto valueStored = [](const std::string& text) {
    const Snippet snippet("gfx900", text + "; ds_write_b32 v1, v0; s_endpgm");
    return valueOf(snippet.site(snippet.body().instructions.size() - 2),
                   isa::Registers{isa::RegisterFile::Vgpr, 1, 1});
  };
  CHECK(valueStored("s_movk_i32 s4, 96; s_add_u32 s4, s4, 4; v_mov_b32 v1, s4") ==
        Value::constant(100));
  CHECK(valueStored("v_mov_b32 v1, 8; s_cbranch_scc1 a; v_mov_b32 v1, 8; a:") ==
        Value::constant(8));
  CHECK(valueStored("v_mov_b32 v1, 8; s_cbranch_scc1 a; v_mov_b32 v1, 9; a:") == Value());
  CHECK(valueStored("s_cbranch_scc1 a; v_mov_b32 v1, 8; a:") == Value());
}

TEST_CASE("the banks follow each path") {
  auto vgprs = [](const std::string& text) {
    return Snippet("gfx1250",
                   text +
                       "; v_mov_b32 v1, 0; s_endpgm; f: s_set_vgpr_msb 0x80; s_set_pc_i64 s[30:31]",
                   32)
        .analysis.used.vgprs;
  };
  CHECK(vgprs("s_set_vgpr_msb 0x40") == 258);
  CHECK(vgprs("s_set_vgpr_msb 0x01") == 2);
  CHECK(vgprs("s_call_i64 s[30:31], f") == 514);
  CHECK(vgprs("s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 12, 8), 0x1001") == 258);
  CHECK(vgprs("s_set_vgpr_msb 0x40; s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 12, 8), 0") == 2);
  CHECK(vgprs("s_set_vgpr_msb 0x40; s_setreg_imm32_b32 hwreg(HW_REG_WAVE_STATUS), 0") == 258);
}

TEST_CASE("a summary tells what a callee takes and changes") {
  const Snippet snippet("gfx900", "s_call_b64 s[30:31], f; s_endpgm;"
                                  "f: v_mov_b32 v1, v2; v_mov_b32 v3, v1; s_setpc_b64 s[30:31]");
  const auto& use = snippet.analysis.functions.at(1)->summarized<RegisterUse>();
  CHECK(use.inputs.within(isa::kFirstVectorSlot, 8) == 0b0100);
  CHECK(use.written.within(isa::kFirstVectorSlot, 8) == 0b1010);
  CHECK(!use.mayWriteAny);
}

TEST_CASE("an operand is live though the result does not depend on it") {
  const Snippet snippet("gfx900",
                        "v_mov_b32 v3, 0; v_mov_b32 v5, 0; v_and_b32 v4, 0, v3; s_endpgm");
  CHECK(peakLiveness(snippet.kernel, snippet.analysis).vgprs == 2);
}

TEST_CASE("an undefined value is followed to its effect") {
  const Snippet snippet("gfx900",
                        "v_mov_b32 v1, v7; v_mov_b32 v2, v1; ds_write_b32 v0, v2; s_endpgm");
  const std::vector<UndefinedRead> reads =
      findUndefinedReads(snippet.kernel, snippet.analysis, false);
  REQUIRE(reads.size() == 1);
  CHECK(nameOf(reads[0].registers) == "v7");
  CHECK(reads[0].firstRead == 0);
  CHECK(reads[0].effect == 8);
  CHECK(reads[0].use == Use::StoredData);
}

// This is the example of docs/architecture.md.
struct StoreDomain {
  using State = bool; // Whether some path has stored.
  static constexpr Direction kDirection = Direction::Forward;

  static bool join(bool& stored, bool other) { return other && !std::exchange(stored, true); }
  static void transfer(bool& stored, const Instruction& instruction) {
    stored |= instruction.opcode().stores;
  }
  static void knownCall(bool& stored, const Instruction&, const Function& callee);
  static void unknownCall(bool& stored, const Instruction&) { stored = true; }
  void unknownJump(bool) { atReturn = true; }
  void returns(bool stored) { atReturn |= stored; }

  bool atReturn = false;
};

struct MayStore : StoreDomain {
  explicit MayStore(const Function& function) {
    Solver<StoreDomain> solver(function, *this);
    solver.start(false, true);
    solver.solve();
  }
};

void StoreDomain::knownCall(bool& stored, const Instruction&, const Function& callee) {
  stored |= callee.summarized<MayStore>().atReturn;
}

TEST_CASE("a new analysis is one domain") {
  for (const std::string instruction : {"ds_write_b32", "ds_read_b32"}) {
    const Snippet snippet("gfx900", "s_call_b64 s[30:31], f; s_endpgm;"
                                    "f: s_call_b64 s[28:29], g; s_setpc_b64 s[30:31];"
                                    "g: " +
                                        instruction + " v0, v1; s_setpc_b64 s[28:29]");
    CHECK(snippet.analysis.functions.at(1)->summarized<MayStore>().atReturn ==
          (instruction == "ds_write_b32"));
  }
}

} // namespace
} // namespace gcnregs::test
