// The table of formulas. The operators on `Word` compute nothing: they build an `Expression`, so
// that a row reads like the pseudo-code of AMD's ISA manuals, from which the meanings are taken.
// tests/unit/formula_test.cpp compares each row with plain arithmetic on wide integers.

#include "isa/formula.h"

#include "isa/opcode_names.h"

#include <deque>
#include <optional>
#include <vector>

namespace gcnregs::isa {
namespace formulas {
namespace {

using enum Primitive;

/// An expression that is being put together. Its nodes are kept until the program ends.
struct Word {
  Word(Expression expression) { // NOLINT(*-explicit-*): the table relies on these conversions.
    static std::deque<Expression> nodes;
    expression.readsHighWords = expression.kind == Expression::Kind::Input &&
                                expression.input >= Input::Source0High &&
                                expression.input <= Input::Source2High;
    for (const Expression* operand : expression.operands)
      expression.readsHighWords |= operand != nullptr && operand->readsHighWords;
    node = &nodes.emplace_back(expression);
  }
  Word(std::uint32_t constant) : Word(Expression{.constant = constant}) {} // NOLINT(*-explicit-*)
  Word(Input input) : Word(Expression{Expression::Kind::Input, input}) {}  // NOLINT(*-explicit-*)

  const Expression* node = nullptr;
};

Word apply(Primitive primitive, std::convertible_to<Word> auto... operands) {
  return Expression{Expression::Kind::Primitive, {}, primitive, 0, {Word(operands).node...}};
}

Word operator+(Word a, Word b) { return apply(Add, a, b); }
Word operator-(Word a, Word b) { return apply(Subtract, a, b); }
Word operator*(Word a, Word b) { return apply(Multiply, a, b); }
Word operator&(Word a, Word b) { return apply(And, a, b); }
Word operator|(Word a, Word b) { return apply(Or, a, b); }
Word operator^(Word a, Word b) { return apply(Xor, a, b); }
Word operator<<(Word a, Word b) { return apply(ShiftLeft, a, b); }
Word operator>>(Word a, Word b) { return apply(ShiftRight, a, b); }
Word operator~(Word a) { return a ^ ~0U; }
Word operator!(Word truth) { return truth ^ 1; }
Word equal(Word a, Word b) { return apply(Equal, a, b); }
Word less(Word a, Word b) { return apply(Less, a, b); }
Word lessSigned(Word a, Word b) { return apply(LessSigned, a, b); }
Word select(Word truth, Word a, Word b) { return apply(Select, truth, a, b); }
Word shiftSigned(Word a, Word amount) { return apply(ShiftRightSigned, a, amount); }
Word countOnes(Word a) { return apply(CountOnes, a); }
Word lowBits(Word count) { return (1 << count) - 1; }
Word signExtended(Word a, Word bits) { return shiftSigned(a << (32 - bits), 32 - bits); }
Word unsigned24(Word a) { return a & 0xffffff; }
Word signed24(Word a) { return signExtended(a, 24); }
Word lowestOne(Word a) { return select(equal(a, 0), ~0U, countOnes(~a & (a - 1))); }

/// A 64-bit value.
struct Pair {
  Word low;
  Word high;
};

Pair operator+(Pair a, Pair b) {
  const Word low = a.low + b.low;
  return {low, a.high + b.high + less(low, a.low)};
}
Pair operator-(Pair a, Pair b) { return {a.low - b.low, a.high - b.high - less(a.low, b.low)}; }
Pair product(Word a, Word b, Primitive high) { return {a * b, apply(high, a, b)}; }

// The bits that cross between the halves are shifted in two steps, since no shift is by 32.
Pair operator<<(Pair a, Word amount) {
  const Word isFar = amount & 32;
  return {select(isFar, 0, a.low << amount),
          select(isFar, a.low << amount, a.high << amount | a.low >> 1 >> ~amount)};
}
Pair shiftRight(Pair a, Word amount, Primitive shift) {
  const Word isFar = amount & 32;
  const Word high = apply(shift, a.high, amount);
  return {select(isFar, high, a.low >> amount | a.high << 1 << ~amount),
          select(isFar, shift == ShiftRight ? Word(0) : shiftSigned(a.high, 31), high)};
}

/// The function of the bits of `inputs` that a truth table gives. The first input is the highest
/// bit of an index into the table.
Word ofTruthTable(unsigned table, std::span<const Input> inputs) {
  if (inputs.empty())
    return (table & 1) != 0 ? ~0U : 0;
  const unsigned half = 1U << (inputs.size() - 1);
  const unsigned ifClear = table & ((1U << half) - 1);
  const unsigned flips = ifClear ^ (table >> half);
  const Word rest = ofTruthTable(ifClear, inputs.subspan(1));
  if (flips == 0)
    return rest;
  const Word change = flips == (1U << half) - 1
                          ? Word(inputs[0])
                          : Word(inputs[0]) & ofTruthTable(flips, inputs.subspan(1));
  return ifClear == 0 ? change : rest ^ change;
}

class Table {
public:
  Table() {
    addScalarArithmetic();
    addScalarBits();
    addVectorArithmetic();
    addVectorBits();
    addWideArithmetic();
    addCompares("U32", less(a, b), less(b, a), equal(a, b));
    addCompares("I32", lessSigned(a, b), lessSigned(b, a), equal(a, b));
    for (const auto& [type, lessHigh] : {std::pair("U64", &less), std::pair("I64", &lessSigned)}) {
      const Word isTie = equal(wideA.high, wideB.high);
      addCompares(type, lessHigh(wideA.high, wideB.high) | (isTie & less(a, b)),
                  lessHigh(wideB.high, wideA.high) | (isTie & less(b, a)), isTie & equal(a, b));
    }
  }

  std::vector<NamedFormula> rows;

private:
  void add(std::string patterns, Word value, std::optional<Word> newFlag = {}) {
    rows.push_back({std::move(patterns), {value.node, nullptr, newFlag ? newFlag->node : nullptr}});
  }
  void add(std::string patterns, Pair value, std::optional<Word> newFlag = {}) {
    add(std::move(patterns), value.low, newFlag);
    rows.back().formula.resultHigh = value.high.node;
  }
  void addTest(std::string patterns, Word truth) {
    rows.push_back({std::move(patterns), {.flag = truth.node}});
  }

  void addScalarArithmetic() {
    add("S_MOV_B32 S_MOVK_I32 V_MOV_B32 V_ACCVGPR_*", a);
    add("S_CSELECT_B32", select(flag, a, b));
    add("S_CMOV_B32 S_CMOVK_I32", select(flag, a, Input::OldResult));
    add("S_ADD_U32 V_ADD_CO_U32", a + b, less(result, a));
    add("S_SUB_U32 V_SUB_CO_U32", a - b, less(a, b));
    add("S_ADDC_U32 V_ADDC_U32", a + b + flag, less(a + b, a) | less(result, a + b));
    add("S_SUBB_U32 V_SUBB_U32", a - b - flag, less(a, b) | less(a - b, flag));
    // The SCC of a signed add is its overflow, which no code branches on.
    add("S_ADD_I32 S_ADDK_I32 V_ADD_U32 V_ADD_I32", a + b);
    add("S_SUB_I32 V_SUB_U32 V_SUB_I32", a - b);
    add("S_MUL_I32 S_MULK_I32 V_MUL_LO_U32 V_MUL_LO_I32", a * b);
    add("S_MUL_HI_U32 V_MUL_HI_U32", apply(MultiplyHigh, a, b));
    add("S_MUL_HI_I32 V_MUL_HI_I32", apply(MultiplyHighSigned, a, b));
    add("S_MIN_U32 V_MIN_U32", select(less(a, b), a, b), less(a, b));
    add("S_MIN_I32 V_MIN_I32", select(lessSigned(a, b), a, b), lessSigned(a, b));
    // The manuals disagree on the SCC of a maximum of two equal numbers.
    add("S_MAX_U32 V_MAX_U32", select(less(a, b), b, a));
    add("S_MAX_I32 V_MAX_I32", select(lessSigned(a, b), b, a));
    add("S_ABS_I32", select(lessSigned(a, 0), 0 - a, a), isNonzero);
    for (const unsigned amount : {1, 2, 3, 4})
      add("S_LSHL" + std::to_string(amount) + "_ADD_U32", (a << amount) + b);
    add("S_SEXT_I32_I8", signExtended(a, 8));
    add("S_SEXT_I32_I16", signExtended(a, 16));
  }

  /// Adds a bitwise operation in both widths, with and without the saving of EXEC.
  void addLogic(const std::string& name, Word (*operation)(Word, Word)) {
    add("S_" + name + "_B32", operation(a, b), isNonzero);
    add("S_" + name + "_B64", {operation(a, b), operation(wideA.high, wideB.high)}, isWideNonzero);
    const Word masked = operation(a, Input::Exec);
    add("S_" + name + "_SAVEEXEC_B32", masked, isNonzero);
    add("S_" + name + "_SAVEEXEC_B64", {masked, operation(wideA.high, Input::ExecHigh)},
        isWideNonzero);
  }

  void addScalarBits() {
    addLogic("AND", [](Word x, Word y) { return x & y; });
    addLogic("OR", [](Word x, Word y) { return x | y; });
    addLogic("XOR", [](Word x, Word y) { return x ^ y; });
    addLogic("ANDN2", [](Word x, Word y) { return x & ~y; });
    addLogic("ORN2", [](Word x, Word y) { return x | ~y; });
    addLogic("NAND", [](Word x, Word y) { return ~(x & y); });
    addLogic("NOR", [](Word x, Word y) { return ~(x | y); });
    addLogic("XNOR", [](Word x, Word y) { return ~(x ^ y); });
    add("S_ANDN1_SAVEEXEC_B32", ~a & Input::Exec, isNonzero);
    add("S_ANDN1_SAVEEXEC_B64", {~a & Input::Exec, ~wideA.high & Input::ExecHigh}, isWideNonzero);
    add("S_NOT_B32 V_NOT_B32", ~a, isNonzero);
    add("S_NOT_B64", {~a, ~wideA.high}, isWideNonzero);
    add("S_LSHL_B32 V_LSHL_B32", a << b, isNonzero);
    add("S_LSHR_B32 V_LSHR_B32", a >> b, isNonzero);
    add("S_ASHR_I32 V_ASHR_I32", shiftSigned(a, b), isNonzero);
    add("S_BFM_B32 V_BFM_B32", lowBits(a) << b);
    const Word width = b >> 16 & 0x7f;
    add("S_BFE_U32", a >> b & select(less(width, 32), lowBits(width), ~0U), isNonzero);
    add("S_BITSET0_B32", Word(Input::OldResult) & ~(1 << a));
    add("S_BITSET1_B32", Word(Input::OldResult) | 1 << a);
    addTest("S_BITCMP0_B32", equal(a & 1 << b, 0));
    addTest("S_BITCMP1_B32", !equal(a & 1 << b, 0));
    add("S_BCNT1_I32_B32", countOnes(a), isNonzero);
    add("S_BCNT1_I32_B64", countOnes(a) + countOnes(wideA.high), isNonzero);
    add("S_FF1_I32_B32 V_FFBL_B32", lowestOne(a));
    add("S_FF1_I32_B64", select(equal(a, 0), lowestOne(wideA.high) | 32, lowestOne(a)));
    add("S_FLBIT_I32_B32 V_FFBH_U32", select(equal(a, 0), ~0U, apply(CountLeadingZeros, a)));
    add("S_PACK_LL_B32_B16", (a & 0xffff) | b << 16);
  }

  void addVectorArithmetic() {
    add("V_CNDMASK_B32", select(flag, b, a));
    add("V_SUBREV_U32 V_SUBREV_CO_U32", b - a, less(b, a));
    add("V_SUBBREV_U32", b - a - flag, less(b, a) | less(b - a, flag));
    add("V_ADD3_U32", a + b + c);
    add("V_LSHL_ADD_U32", (a << b) + c);
    add("V_ADD_LSHL_U32", (a + b) << c);
    add("V_XAD_U32", (a ^ b) + c);
    add("V_MAD_U32", a * b + c);
    add("V_MUL_U32_U24", unsigned24(a) * unsigned24(b));
    add("V_MUL_I32_I24", signed24(a) * signed24(b));
    add("V_MAD_U32_U24", unsigned24(a) * unsigned24(b) + c);
    add("V_MAD_I32_I24", signed24(a) * signed24(b) + c);
    add("V_MUL_HI_U32_U24", apply(MultiplyHigh, unsigned24(a), unsigned24(b)));
    add("V_MAD_U32_U16", (a & 0xffff) * (b & 0xffff) + c);
    add("V_CVT_F32_U32 S_CVT_F32_U32", apply(ToFloat, a));
    add("V_CVT_U32_F32 S_CVT_U32_F32", apply(FromFloat, a));
    // The hardware's reciprocal may be off in its last bit. Code that divides corrects for that, so
    // its quotient is the same with the exact reciprocal.
    add("V_RCP_IFLAG_F32", apply(Reciprocal, a));
    add("V_MUL_F32 S_MUL_F32", apply(MultiplyFloats, a, b));
  }

  void addVectorBits() {
    add("V_AND_B32", a & b);
    add("V_OR_B32", a | b);
    add("V_XOR_B32", a ^ b);
    add("V_XNOR_B32", ~(a ^ b));
    add("V_OR3_B32", a | b | c);
    add("V_XOR3_B32", a ^ b ^ c);
    add("V_AND_OR_B32", (a & b) | c);
    add("V_LSHL_OR_B32", a << b | c);
    add("V_LSHLREV_B32", b << a);
    add("V_LSHRREV_B32", b >> a);
    add("V_ASHRREV_I32", shiftSigned(b, a));
    add("V_BFE_U32", a >> b & lowBits(c));
    add("V_BFE_I32", select(c & 31, signExtended(shiftSigned(a, b), c), 0));
    add("V_BFI_B32", (a & b) | (~a & c));
    add("V_ALIGNBIT_B32", b >> c | a << 1 << ~c);
    add("V_BCNT_U32_B32", countOnes(a) + b);
    const Word lane = Input::Lane;
    add("V_MBCNT_LO_U32_B32", countOnes(a & select(less(lane, 32), lowBits(lane), ~0U)) + b);
    add("V_MBCNT_HI_U32_B32", countOnes(a & select(less(lane, 32), 0, lowBits(lane))) + b);
  }

  void addWideArithmetic() {
    add("S_MOV_B64 V_MOV_B64", wideA);
    add("S_CSELECT_B64", {select(flag, a, b), select(flag, wideA.high, wideB.high)});
    add("S_CMOV_B64",
        {select(flag, a, Input::OldResult), select(flag, wideA.high, Input::OldResultHigh)});
    add("S_ADD_U64 V_ADD_U64", wideA + wideB);
    add("S_SUB_U64 V_SUB_U64", wideA - wideB);
    add("S_MUL_U64 V_MUL_U64",
        {a * b, apply(MultiplyHigh, a, b) + a * wideB.high + wideA.high * b});
    add("S_LSHL_B64 V_LSHL_B64", wideA << b, isWideNonzero);
    add("S_LSHR_B64 V_LSHR_B64", shiftRight(wideA, b, ShiftRight), isWideNonzero);
    add("S_ASHR_I64 V_ASHR_I64", shiftRight(wideA, b, ShiftRightSigned), isWideNonzero);
    add("V_LSHLREV_B64", wideB << a);
    add("V_LSHRREV_B64", shiftRight(wideB, a, ShiftRight));
    add("V_ASHRREV_I64", shiftRight(wideB, a, ShiftRightSigned));
    add("S_BFM_B64", ((Pair{1, 0} << a) - Pair{1, 0}) << b);
    add("V_LSHL_ADD_U64", (wideA << (b & 7)) + wideC);
    add("V_MAD_U64_U32 V_MAD_NC_U64_U32", product(a, b, MultiplyHigh) + wideC);
    add("V_MAD_I64_I32 V_MAD_NC_I64_I32", product(a, b, MultiplyHighSigned) + wideC);
  }

  void addCompares(const std::string& type, Word isLess, Word isGreater, Word isEqual) {
    addTest("*_CMP*_LT_" + type, isLess);
    addTest("*_CMP*_GE_" + type, !isLess);
    addTest("*_CMP*_GT_" + type, isGreater);
    addTest("*_CMP*_LE_" + type, !isGreater);
    addTest("*_CMP*_EQ_" + type, isEqual);
    addTest("V_CMP*_NE_" + type + " S_CMP*_LG_" + type, !isEqual);
  }

  const Word a = Input::Source0;
  const Word b = Input::Source1;
  const Word c = Input::Source2;
  const Pair wideA{a, Input::Source0High};
  const Pair wideB{b, Input::Source1High};
  const Pair wideC{c, Input::Source2High};
  const Word flag = Input::Flag;
  const Word result = Input::Result;
  const Word isNonzero = !equal(result, 0);
  const Word isWideNonzero = !equal(result | Input::ResultHigh, 0);
};

} // namespace
} // namespace formulas

std::span<const NamedFormula> namedFormulas() {
  static const formulas::Table table;
  return table.rows;
}

const Formula& formulaOfTruthTable(std::uint8_t table) {
  static const auto all = [] {
    constexpr std::array kInputs{Input::Source0, Input::Source1, Input::Source2};
    std::array<Formula, 256> made;
    for (unsigned index = 0; index < made.size(); ++index)
      made.at(index).result = formulas::ofTruthTable(index, kInputs).node;
    return made;
  }();
  return all.at(table);
}

const Formula* formulaOf(std::string_view stem) {
  static const PatternIndex index(namedFormulas());
  const std::vector<unsigned> rows = index.rowsOf(stem);
  return rows.empty() ? nullptr : &namedFormulas()[rows.front()].formula;
}

} // namespace gcnregs::isa
