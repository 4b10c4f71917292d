// Compares each formula with the instruction's meaning, written out again in plain C++ on wide
// integers. The two share nothing: a formula works on 32-bit words and a few primitives.

#include "isa/formula.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>

#include <functional>
#include <map>
#include <random>

namespace gcnregs::isa {
namespace {

using U32 = std::uint32_t;
using U64 = std::uint64_t;
using I64 = std::int64_t;

struct Inputs {
  std::array<U64, 3> wide;
  U64 old;
  U64 exec;
  U32 flag;
  U32 lane;
};

struct Outputs {
  U64 value = 0;
  bool flag = false;
};

U32 wordOf(Input input, const Inputs& in, U64 result) {
  const std::array<U64, 14> words{
      in.wide[0],       in.wide[1], in.wide[2], in.wide[0] >> 32, in.wide[1] >> 32,
      in.wide[2] >> 32, in.flag,    in.old,     in.old >> 32,     in.exec,
      in.exec >> 32,    in.lane,    result,     result >> 32};
  return words.at(static_cast<size_t>(input));
}

U32 valueOf(const Expression* node, const Inputs& in, U64 result = 0) {
  if (node == nullptr)
    return 0;
  if (node->kind == Expression::Kind::Primitive)
    return compute(node->primitive, valueOf(node->operands[0], in, result),
                   valueOf(node->operands[1], in, result), valueOf(node->operands[2], in, result));
  return node->kind == Expression::Kind::Input ? wordOf(node->input, in, result) : node->constant;
}

I64 extended(U64 value, unsigned bits) {
  return static_cast<I64>(value << (64 - bits)) >> (64 - bits);
}
U64 onesOf(U64 count) { return (U64{1} << count) - 1; }
Outputs narrow(U64 value) { return {value, static_cast<U32>(value) != 0}; }
Outputs whole(U64 value) { return {value, value != 0}; }
Outputs carrying(U64 value) { return {value, value >> 32 != 0}; }
Outputs plain(U64 value) { return {value}; }
float floatOf(U64 bits) { return std::bit_cast<float>(static_cast<U32>(bits)); }
Outputs ofFloat(double value) { return {std::bit_cast<U32>(static_cast<float>(value))}; }

/// What each opcode gives for one set of inputs.
class Meanings : public std::map<std::string, Outputs> {
public:
  explicit Meanings(const Inputs& in) : in(in) {
    addSums();
    addProducts();
    addLogic();
    addShifts();
    addBits();
    addCompares("U32", a <=> b);
    addCompares("I32", signedA <=> signedB);
    addCompares("U64", wideA <=> wideB);
    addCompares("I64", static_cast<I64>(wideA) <=> static_cast<I64>(wideB));
  }

private:
  void add(llvm::StringRef stems, Outputs outputs) {
    for (const llvm::StringRef stem : llvm::split(stems, ' '))
      emplace(stem, outputs);
  }

  void addSums() {
    add("S_MOV_B32 S_MOVK_I32 V_MOV_B32 V_ACCVGPR_READ_B32 S_MOV_B64 V_MOV_B64", plain(wideA));
    add("S_CSELECT_B32 S_CSELECT_B64", plain(in.flag != 0 ? wideA : wideB));
    add("V_CNDMASK_B32", plain(in.flag != 0 ? b : a));
    add("S_CMOV_B32 S_CMOVK_I32 S_CMOV_B64", plain(in.flag != 0 ? wideA : in.old));
    add("S_ADD_U32 V_ADD_CO_U32 S_ADD_I32 S_ADDK_I32 V_ADD_U32 V_ADD_I32", carrying(a + b));
    add("S_SUB_U32 V_SUB_CO_U32 S_SUB_I32 V_SUB_U32 V_SUB_I32", carrying(a - b));
    add("V_SUBREV_U32 V_SUBREV_CO_U32", carrying(b - a));
    add("S_ADDC_U32 V_ADDC_U32", carrying(a + b + in.flag));
    add("S_SUBB_U32 V_SUBB_U32", carrying(a - b - in.flag));
    add("V_SUBBREV_U32", carrying(b - a - in.flag));
    add("S_ADD_U64 V_ADD_U64", plain(wideA + wideB));
    add("S_SUB_U64 V_SUB_U64", plain(wideA - wideB));
    add("V_ADD3_U32", plain(a + b + c));
    add("V_XAD_U32", plain((a ^ b) + c));
    add("S_MIN_U32 V_MIN_U32", {std::min(a, b), a < b});
    add("S_MIN_I32 V_MIN_I32", {static_cast<U64>(std::min(signedA, signedB)), signedA < signedB});
    add("S_MAX_U32 V_MAX_U32", plain(std::max(a, b)));
    add("S_MAX_I32 V_MAX_I32", plain(std::max(signedA, signedB)));
    add("S_ABS_I32", narrow(std::abs(signedA)));
  }

  void addProducts() {
    const U64 unsigned24 = (a % (1 << 24)) * (b % (1 << 24));
    const U64 signed24 = extended(a, 24) * extended(b, 24);
    add("S_MUL_I32 S_MULK_I32 V_MUL_LO_U32 V_MUL_LO_I32 S_MUL_U64 V_MUL_U64", plain(wideA * wideB));
    add("S_MUL_HI_U32 V_MUL_HI_U32", plain(a * b >> 32));
    add("S_MUL_HI_I32 V_MUL_HI_I32", plain(signedA * signedB >> 32));
    add("V_MAD_U32 V_MAD_U64_U32 V_MAD_NC_U64_U32", plain((a * b) + in.wide[2]));
    add("V_MAD_I64_I32 V_MAD_NC_I64_I32", plain((signedA * signedB) + in.wide[2]));
    add("V_MUL_U32_U24", plain(unsigned24));
    add("V_MUL_I32_I24", plain(signed24));
    add("V_MAD_U32_U24", plain(unsigned24 + c));
    add("V_MAD_I32_I24", plain(signed24 + c));
    add("V_MUL_HI_U32_U24", plain(unsigned24 >> 32));
    add("V_MAD_U32_U16", plain(((a % 65536) * (b % 65536)) + c));
    add("V_CVT_F32_U32 S_CVT_F32_U32", ofFloat(static_cast<double>(a)));
    const double number = floatOf(a);
    add("V_CVT_U32_F32 S_CVT_U32_F32",
        plain(number > 0 ? static_cast<U64>(std::min(number, 4294967295.0)) : 0));
    add("V_RCP_IFLAG_F32", ofFloat(1 / number));
    add("V_MUL_F32 S_MUL_F32", ofFloat(number * floatOf(b)));
  }

  void addLogic() {
    const std::map<std::string, std::function<U64(U64, U64)>> operations{
        {"AND", std::bit_and()},
        {"OR", std::bit_or()},
        {"XOR", std::bit_xor()},
        {"ANDN1", [](U64 x, U64 y) { return ~x & y; }},
        {"ANDN2", [](U64 x, U64 y) { return x & ~y; }},
        {"ORN2", [](U64 x, U64 y) { return x | ~y; }},
        {"NAND", [](U64 x, U64 y) { return ~x | ~y; }},
        {"NOR", [](U64 x, U64 y) { return ~x & ~y; }},
        {"XNOR", [](U64 x, U64 y) { return ~x ^ y; }}};
    for (const auto& [name, operation] : operations) {
      add("S_" + name + "_B32", narrow(operation(a, b)));
      add("V_" + name + "_B32", plain(operation(a, b)));
      add("S_" + name + "_B64", whole(operation(wideA, wideB)));
      add("S_" + name + "_SAVEEXEC_B32", narrow(operation(a, in.exec)));
      add("S_" + name + "_SAVEEXEC_B64", whole(operation(wideA, in.exec)));
    }
    add("S_NOT_B32 V_NOT_B32", narrow(~a));
    add("S_NOT_B64", whole(~wideA));
    add("V_OR3_B32", plain(a | b | c));
    add("V_XOR3_B32", plain(a ^ b ^ c));
    add("V_AND_OR_B32", plain((a & b) | c));
    add("V_BFI_B32", plain(c ^ (a & (b ^ c))));
  }

  void addShifts() {
    add("S_LSHL_B32 V_LSHL_B32", narrow(a << (b % 32)));
    add("S_LSHR_B32 V_LSHR_B32", narrow(a >> (b % 32)));
    add("S_ASHR_I32 V_ASHR_I32", narrow(signedA >> (b % 32)));
    add("V_LSHLREV_B32", plain(b << (a % 32)));
    add("V_LSHRREV_B32", plain(b >> (a % 32)));
    add("V_ASHRREV_I32", plain(signedB >> (a % 32)));
    add("S_LSHL_B64 V_LSHL_B64", whole(wideA << (b % 64)));
    add("S_LSHR_B64 V_LSHR_B64", whole(wideA >> (b % 64)));
    add("S_ASHR_I64 V_ASHR_I64", whole(static_cast<I64>(wideA) >> (b % 64)));
    add("V_LSHLREV_B64", plain(wideB << (a % 64)));
    add("V_LSHRREV_B64", plain(wideB >> (a % 64)));
    add("V_ASHRREV_I64", plain(static_cast<I64>(wideB) >> (a % 64)));
    for (const unsigned amount : {1, 2, 3, 4})
      add("S_LSHL" + std::to_string(amount) + "_ADD_U32", plain((a << amount) + b));
    add("V_LSHL_ADD_U32", plain((a << (b % 32)) + c));
    add("V_LSHL_ADD_U64", plain((wideA << (b % 8)) + in.wide[2]));
    add("V_ADD_LSHL_U32", plain((a + b) << (c % 32)));
    add("V_LSHL_OR_B32", plain(a << (b % 32) | c));
    add("V_ALIGNBIT_B32", plain((a << 32 | b) >> (c % 32)));
  }

  void addBits() {
    const U64 bit = U64{1} << (a % 32);
    const bool isSet = (a >> (b % 32) & 1) != 0;
    add("S_SEXT_I32_I8", plain(extended(a, 8)));
    add("S_SEXT_I32_I16", plain(extended(a, 16)));
    add("S_BFM_B32 V_BFM_B32", plain(onesOf(a % 32) << (b % 32)));
    add("S_BFM_B64", plain(onesOf(a % 64) << (b % 64)));
    add("S_BFE_U32", narrow(a >> (b % 32) & onesOf(std::min<U64>((b >> 16) % 128, 32))));
    add("V_BFE_U32", plain(a >> (b % 32) & onesOf(c % 32)));
    add("V_BFE_I32", plain(c % 32 == 0 ? 0 : extended(signedA >> (b % 32), c % 32)));
    add("S_BITSET0_B32", plain(in.old & ~bit));
    add("S_BITSET1_B32", plain(in.old | bit));
    add("S_BITCMP0_B32", {0, !isSet});
    add("S_BITCMP1_B32", {0, isSet});
    add("S_BCNT1_I32_B32", narrow(std::popcount(a)));
    add("S_BCNT1_I32_B64", narrow(std::popcount(wideA)));
    add("V_BCNT_U32_B32", plain(std::popcount(a) + b));
    add("S_FF1_I32_B32 V_FFBL_B32", plain(a == 0 ? -1 : std::countr_zero(a)));
    add("S_FF1_I32_B64", plain(wideA == 0 ? -1 : std::countr_zero(wideA)));
    add("S_FLBIT_I32_B32 V_FFBH_U32", plain(a == 0 ? -1 : std::countl_zero(a) - 32));
    add("S_PACK_LL_B32_B16", plain((a % 65536) + (b * 65536)));
    add("V_MBCNT_LO_U32_B32", plain(std::popcount(a & onesOf(in.lane)) + b));
    add("V_MBCNT_HI_U32_B32", plain(std::popcount(a << 32 & onesOf(in.lane)) + b));
  }

  void addCompares(const std::string& type, std::strong_ordering order) {
    for (const auto& [name, holds] : std::map<std::string, bool>{{"LT_", is_lt(order)},
                                                                 {"LE_", is_lteq(order)},
                                                                 {"GT_", is_gt(order)},
                                                                 {"GE_", is_gteq(order)},
                                                                 {"EQ_", is_eq(order)},
                                                                 {"NE_", is_neq(order)}})
      add(std::string("V_CMP_").append(name).append(type), {0, holds});
    add("S_CMP_LG_" + type, {0, is_neq(order)});
  }

  const Inputs in;
  const U64 wideA = in.wide[0];
  const U64 wideB = in.wide[1];
  const U64 a = static_cast<U32>(wideA);
  const U64 b = static_cast<U32>(wideB);
  const U64 c = static_cast<U32>(in.wide[2]);
  const I64 signedA = extended(a, 32);
  const I64 signedB = extended(b, 32);
};

/// Most words are at the edges, where carries and signs go wrong.
Inputs randomInputs(std::mt19937& random) {
  auto word = [&]() -> U64 {
    static constexpr std::array<U32, 8> kEdges{0, 1, 31, 32, 0x7fffffff, 0x80000000, ~0U, 0x800000};
    return random() % 2 == 0 ? kEdges.at(random() % kEdges.size()) : random();
  };
  auto pair = [&] {
    const U64 high = word();
    return high << 32 | word();
  };
  return {{pair(), pair(), pair()},
          pair(),
          pair(),
          static_cast<U32>(random() % 2),
          static_cast<U32>(random() % 64)};
}

bool agrees(const Formula& formula, const Inputs& inputs, const Outputs& meant) {
  const U64 value = valueOf(formula.result, inputs) | U64{valueOf(formula.resultHigh, inputs)}
                                                          << 32;
  const U64 mask =
      (formula.result != nullptr ? ~0U : 0) | (formula.resultHigh != nullptr ? ~U64{0} : 0);
  const bool areNans = std::isnan(floatOf(value)) && std::isnan(floatOf(meant.value)) &&
                       formula.result->primitive >= Primitive::Reciprocal;
  return (areNans || value == (meant.value & mask)) &&
         (formula.flag == nullptr || valueOf(formula.flag, inputs, value) == (meant.flag ? 1 : 0));
}

TEST_CASE("each formula agrees with the meaning of its instructions") {
  std::mt19937 random(1); // NOLINT(*-random-generator-seed,cert-*): the test has to repeat.
  std::map<std::string, const Formula*> formulas;
  for (const auto& [stem, outputs] : Meanings({}))
    if (const Formula* formula = formulaOf(stem))
      formulas[stem] = formula;
  for (const NamedFormula& row : namedFormulas())
    CHECK_MESSAGE(std::ranges::any_of(
                      formulas, [&](const auto& entry) { return entry.second == &row.formula; }),
                  row.patterns);
  for (unsigned trial = 0; trial < 600; ++trial) {
    const Inputs inputs = randomInputs(random);
    const Meanings meanings(inputs);
    for (const auto& entry : formulas)
      REQUIRE_MESSAGE(agrees(*entry.second, inputs, meanings.at(entry.first)), entry.first,
                      " in trial ", trial);
  }
}

TEST_CASE("each bit of a truth table's formula is the table's entry for the bits of the sources") {
  // In these three sources, bit N has the three bits of N.
  const Inputs inputs{{0xf0f0f0f0, 0xcccccccc, 0xaaaaaaaa}, 0, 0, 0, 0};
  for (unsigned table = 0; table < 256; ++table)
    CHECK(valueOf(formulaOfTruthTable(table).result, inputs) == table * 0x01010101);
}

} // namespace
} // namespace gcnregs::isa
