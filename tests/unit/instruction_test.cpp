// The expected operands and facts are those of the descriptions in AMD's ISA manuals.

#include "isa/dependence.h"
#include "isa/encoding.h"
#include "isa/llvm_target.h"
#include "isa/opcode_names.h"
#include "snippet.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>

#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>

namespace gcnregs::test {
namespace {

using namespace isa;

TEST_CASE("operands are what the hardware reads and writes") {
  struct Row {
    const char* processor;
    const char* text;
    std::string_view operands;
    unsigned waveSize = 64;
  };
  for (const auto& [processor, text, operands, waveSize] : std::to_array<Row>({
           {"gfx900", "v_and_b32 v4, 0, v3", "w:v4 r:v3"},
           {"gfx900", "v_mac_f32 v1, s2, v3", "w:v1 r:s2 r:v3 r:v1"},
           {"gfx900", "s_addc_u32 s0, s1, s2", "w:s0 w:(scc) r:s1 r:s2 r:(scc)"},
           {"gfx900", "v_cmp_eq_u32 vcc, v1, v2", "w:(vcc) r:v1 r:v2"},
           {"gfx900", "v_cmp_eq_u32 s[4:5], v1, v2", "w:s[4:5] r:v1 r:v2"},
           {"gfx900", "v_writelane_b32 v1, s2, 3", "m:v1 r:s2"},
           {"gfx900", "ds_read_u16_d16_hi v1, v2", "m:v1 r:v2"},
           {"gfx900", "global_load_dwordx4 v[4:7], v1, s[2:3]", "w:v[4:7] r:s[2:3] r:v1"},
           {"gfx900", "exp mrt0 v1, off, off, off", "r:v1 -:v0 -:v0 -:v0"},
           {"gfx803", "ds_write_b32 v1, v2", "r:v1 r:v2 r:(m0)"},
           {"gfx900", "ds_write_b32 v1, v2", "r:v1 r:v2"},
           {"gfx600", "buffer_store_dword v1, v2, s[4:7], s8 offen", "r:v1 r:v2 r:s[4:7] r:s8"},
           {"gfx90a", "v_pk_mul_f32 v[0:1], v[2:3], v[4:5] op_sel_hi:[0,1]",
            "w:v[0:1] r:v2 r:v[4:5]"},
           {"gfx1030", "s_cbranch_vccz 0", "r:(vcc_lo)", 32},
           {"gfx1030", "s_cbranch_vccz 0", "r:(vcc)"},
           {"gfx1030", "v_cmpx_eq_u32 v1, v2", "w:(exec_lo) r:v1 r:v2", 32},
           {"gfx1100", "v_add_f16 v1.h, v2.l, v3.h", "m:v1.h r:v2.l r:v3.h"},
           {"gfx1100", "v_dual_mov_b32 v4, v1 :: v_dual_mov_b32 v7, v2", "w:v4 w:v7 r:v1 r:v2", 32},
       })) {
    INFO(std::string(text));
    CHECK(operandsOf(Snippet(processor, text, waveSize)[0]) == operands);
  }
}

TEST_CASE("an opcode knows its unit, its memory and its counters") {
  struct Row {
    const char* text;
    Unit unit;
    Space space;
    std::string_view flags; ///< Loads, stores, atomic, returning, vmcnt, lgkmcnt.
  };
  for (const auto& [text, unit, space, flags] : std::to_array<Row>({
           {"s_sub_u32 s0, s1, s2", Unit::Scalar, Space::None, "----"},
           {"v_accvgpr_read_b32 v0, a0", Unit::Vector, Space::None, "----"},
           {"v_mfma_f32_4x4x1f32 a[0:3], v0, v1, 0", Unit::Matrix, Space::None, "----"},
           {"s_load_dword s0, s[2:3], 0", Unit::ScalarMemory, Space::Global, "l---"},
           {"s_buffer_load_dword s0, s[4:7], 0", Unit::ScalarMemory, Space::Buffer, "l---"},
           {"ds_write_b32 v0, v1", Unit::Lds, Space::Lds, "-s--"},
           {"ds_bpermute_b32 v0, v1, v2", Unit::Lds, Space::None, "----"},
           {"flat_load_dword v0, v[2:3]", Unit::VectorMemory, Space::Flat, "l---"},
           {"scratch_store_dword off, v1, s0", Unit::VectorMemory, Space::Scratch, "-s--"},
           {"global_atomic_add v[0:1], v2, off", Unit::VectorMemory, Space::Global, "lsa-"},
           {"global_atomic_add v3, v[0:1], v2, off glc", Unit::VectorMemory, Space::Global, "lsar"},
       })) {
    INFO(std::string(text));
    const Snippet snippet("gfx90a", text);
    const Opcode& opcode = snippet[0].opcode();
    CHECK(opcode.unit == unit);
    CHECK(opcode.space == space);
    CHECK(std::string{opcode.loads ? 'l' : '-', opcode.stores ? 's' : '-',
                      opcode.isAtomic ? 'a' : '-', opcode.isReturningAtomic ? 'r' : '-'} == flags);
  }
  const std::string matrix = "v_mfma_f32_16x16x16f16 a[0:3], v[0:1], v[2:3], 0";
  CHECK(Snippet("gfx90a", matrix)[0].form->matrixPasses == 8);
  CHECK(Snippet("gfx942", matrix)[0].form->matrixPasses == 4);
}

TEST_CASE("a result depends on the bits that reach it") {
  auto bitsOf = [](const char* text, std::uint32_t bits) {
    const Snippet snippet("gfx950", text);
    const Instruction& instruction = snippet[0];
    return dependenceOf(instruction, {*instruction.reads().begin()}, bits,
                        {*instruction.writes().begin()})
        .bits;
  };
  CHECK(bitsOf("v_and_b32 v4, 0xff, v3", 0xf0f0) == 0xf0);
  CHECK(bitsOf("v_lshrrev_b32 v4, 10, v3", 0xc3ff) == 0x30);
  CHECK(bitsOf("v_bfe_u32 v4, v3, 10, 10", 0x3ff003ff) == 0);
  CHECK(bitsOf("v_sub_u32 v4, v3, v3", ~0U) == 0);
  CHECK(bitsOf("v_sub_f32 v4, v3, v3", ~0U) == ~0U);
  CHECK(bitsOf("v_bitop3_b32 v4, v1, v2, v3 bitop3:0xf0", 6) == 6);
  CHECK(bitsOf("v_bitop3_b32 v4, v1, v2, v3 bitop3:0x88", 6) == 0);
}

std::string factsOf(const Instruction& instruction) {
  const Form& form = *instruction.form;
  std::ostringstream text;
  text << form.opcode->name << ' ' << +form.size << ' ' << operandsOf(instruction) << ' '
       << form.properties << ' ' << static_cast<int>(form.execChange) << ' '
       << instruction.memoryOffset();
  for (unsigned index = 0; index < form.sources.size(); ++index)
    if (const Source source = instruction.source(index);
        source.isConstant && form.opcode->unit == Unit::Scalar)
      text << " =" << static_cast<std::uint16_t>(source.constant);
  if (form.flow == Flow::Branch || form.flow == Flow::ConditionalBranch || form.flow == Flow::Call)
    text << " to " << instruction.target();
  return text.str();
}

TEST_CASE("a cached form gives what LLVM gives for the very bytes") {
  std::mt19937 dice(12); // NOLINT(bugprone-random-generator-seed): a failure has to repeat.
  for (const char* name : {"gfx700", "gfx803", "gfx950", "gfx1030", "gfx1100", "gfx1250"}) {
    const Processor& processor = *findProcessor(name);
    Decoder decoder(processor, processor.supportsWaveSize(32) ? 32 : 64);
    unsigned understood = 0;
    for (unsigned round = 0; round < 4000; ++round) {
      // Reserved bits have to be clear, so most bits are.
      Words words{};
      for (std::uint32_t& word : std::span(words).first(3))
        word = dice() & (round % 2 == 0 ? ~0U : dice()) & (round % 4 == 1 ? dice() : ~0U);
      words[0] =
          (words[0] & 0x007fffff) | ((dice() | (round % 3 == 0 ? 0 : 1U << 31)) & 0xff800000);
      const Instruction whole = decoder.decodeWhole(bytesOf(words));
      const Instruction cached = decoder.decode(bytesOf(words));
      INFO(std::string(name), " ", llvm::toHex(llvm::ArrayRef(bytesOf(words).data(), 12)));
      if (whole.isUnderstood())
        CHECK(factsOf(cached) == factsOf(whole));
      understood += whole.isUnderstood() ? 1 : 0;
    }
    CHECK(understood > 600);
  }
}

TEST_CASE("an instruction has the same facts in every generation that encodes it") {
  const LlvmTarget& target = LlvmTarget::get();
  auto factsOf = [&](unsigned number) {
    const Opcode& opcode = opcodeOf(number);
    return std::tuple(opcode.unit, opcode.space, opcode.flow, opcode.condition, opcode.operation,
                      opcode.relation, opcode.waitKind, opcode.loads, opcode.stores, opcode.traits);
  };
  // Only opcodes whose names differ from their pseudo opcode's can get other facts from the names.
  unsigned renamed = 0;
  std::set<std::string> seen;
  for (unsigned number = 0; number < target.instructions->getNumOpcodes(); ++number) {
    const std::string stem = stemOf(target.instructions->getName(number));
    if (stem == stemOfOpcode(number) || !seen.insert(stem).second)
      continue;
    ++renamed;
    CHECK_MESSAGE(factsOf(number) == factsOf(pseudoOpcodeOf(number)), stem);
  }
  CHECK(renamed > 100);
  CHECK(Snippet("gfx1201", "v_mad_co_u64_u32 v[2:3], null, s0, s1, v[0:1]", 32)[0].opcode().has(
      Trait::CarriesUp));
}

TEST_CASE("an access knows its width") {
  for (const auto& [text, bytes] : std::to_array<std::pair<const char*, unsigned>>(
           {{"ds_read_u8 v0, v1", 1},
            {"ds_write_b16 v0, v1", 2},
            {"ds_read_b96 v[0:2], v1", 12},
            {"ds_read2_b64 v[0:3], v4", 8},
            {"ds_write2_b32 v0, v1, v2", 4},
            {"scratch_load_sshort v0, off, s0", 2},
            {"global_store_dwordx4 v0, v[0:3], s[0:1]", 16},
            {"buffer_store_byte_d16_hi v0, off, s[0:3], 0", 1},
            {"s_load_dwordx8 s[0:7], s[0:1], 0", 32}}))
    CHECK_MESSAGE(Snippet("gfx900", text)[0].form->accessBytes == bytes, text);
}

// Set GCNREGS_UPDATE to write the file anew, and read what changed.
TEST_CASE("each name pattern matches the opcodes that the list shows") {
  const llvm::MCInstrInfo& instructions = *LlvmTarget::get().instructions;
  std::set<std::string> stems;
  for (unsigned number = 0; number < instructions.getNumOpcodes(); ++number)
    if (!instructions.get(number).isPseudo())
      stems.insert(stemOfOpcode(number));
  std::string list;
  for (const NamedFact& fact : namedFacts())
    for (const llvm::StringRef pattern : llvm::split(fact.patterns, ' ')) {
      std::vector<std::string> matches;
      llvm::copy_if(stems, std::back_inserter(matches),
                    [&](const std::string& stem) { return matchesPattern(stem, pattern); });
      CHECK_MESSAGE(!matches.empty(), pattern.str());
      constexpr size_t kMostShown = 40;
      if (pattern.contains('*'))
        list += pattern.str() + ": " +
                (matches.size() > kMostShown ? std::to_string(matches.size()) + " opcodes"
                                             : llvm::join(matches, " ")) +
                "\n";
    }
  if (kLlvmVersion != 22) // Each release adds opcodes.
    return;
  const char* path = TEST_DATA "/opcode-patterns.txt";
  if (std::getenv("GCNREGS_UPDATE") != nullptr)
    std::ofstream(path) << list;
  CHECK((std::ostringstream() << std::ifstream(path).rdbuf()).str() == list);
}

} // namespace
} // namespace gcnregs::test
