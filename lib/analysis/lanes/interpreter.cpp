// Runs one instruction on a wave's registers. An instruction with a formula (isa/formula.h) is
// computed by it. Any other gives an unknown value, which is the same in all lanes and waves if its
// inputs are.
//
// A lane mask in SGPRs is an ordinary pair of scalar values. A compare of unknown lanes puts their
// bits in doubt. EXEC never holds a symbol, so the tests in a mask get their outcomes when the mask
// is written to EXEC. Lanes in doubt stay so until EXEC is restored.

#include "analysis/lanes/interpreter.h"

#include "isa/evaluate.h"
#include "isa/wave_modes.h"

namespace gcnregs::analysis {

using isa::Expression;
using isa::Input;
using isa::Primitive;
using isa::Registers;
using isa::Special;
using isa::Trait;

namespace {

constexpr unsigned kExecLowSlot = isa::slotOf(Special::ExecLo);

using WordPair = std::array<Uniform, 2>;

} // namespace

/// One run of one instruction.
class Interpreter::Execution {
public:
  Execution(Interpreter& interpreter, WaveRegisters& wave, const SliceStep& step, bool wantsNoLanes)
      : interpreter(interpreter), symbols(interpreter.symbols), lanes(interpreter.lanes),
        wave(wave), instruction(*step.instruction), opcode(instruction.opcode()), used(step.used),
        wantsNoLanes(wantsNoLanes), sources(instruction.form->sources.data()) {}

  void run(Evaluation evaluation) {
    switch (wave.isIndexing && isValu(instruction) ? Evaluation::Opaque : evaluation) {
    case Evaluation::Opaque: return writeUnknowns(std::nullopt);
    case Evaluation::Load: return runLoad();
    case Evaluation::ReadLane: return readLane();
    case Evaluation::WriteLane: return writeLane();
    case Evaluation::ScalarFormula: return runScalar(*opcode.formulas[0]);
    case Evaluation::VectorFormula: return runVector(*opcode.formulas[0]);
    case Evaluation::TruthTable:
      return runVector(isa::formulaOfTruthTable(instruction.form->truthTable));
    case Evaluation::Dual: return runDual();
    case Evaluation::Unmodelled: return writeUnknowns(identityOfInputs());
    }
  }

private:
  /// Calls `visit` with each written operand that the slice uses.
  void forEachResult(auto visit) {
    for (unsigned rest = used.operands; rest != 0; rest &= rest - 1)
      visit(instruction.operandAt(std::countr_zero(rest)));
  }

  [[nodiscard]] LaneMask mayBeOn() const { return wave.exec | wave.execDoubt; }
  [[nodiscard]] bool isWordUsed(unsigned word) const {
    return word >= 16 || (used.words >> word & 1) != 0;
  }

  // Reading operands

  [[nodiscard, gnu::always_inline]] Uniform scalarOf(Registers registers, unsigned word) const {
    return word < registers.count ? interpreter.scalarAt(wave, slotOf(registers) + word)
                                  : Uniform();
  }

  // A constant of 32 bits is extended with zeros, and an inline constant with its sign.
  [[gnu::always_inline]] Uniform scalarSource(unsigned index, unsigned word) {
    const isa::Source source = instruction.source(sources[index]);
    if (!source.isConstant)
      return source.registers.count != 0 ? scalarOf(source.registers, word) : Uniform::inDoubt();
    const auto constant = static_cast<std::uint32_t>(source.constant >> (32 * word));
    return Uniform::of(opcode.relation != isa::Relation::None ? comparedConstantOf(opcode, constant)
                                                              : constant);
  }

  [[gnu::always_inline]] LaneValue wholeVectorSource(unsigned index, unsigned word) {
    const Registers registers = instruction.source(sources[index]).registers;
    if (registers.isVector())
      return interpreter.vectorAt(wave, slotOf(registers) + word);
    return LaneValue::of(scalarSource(index, word));
  }

  LaneValue vectorSource(unsigned index, unsigned word) {
    const isa::Form::SourcePlan& plan = sources[index];
    if (plan.bits == 32)
      return wholeVectorSource(index, word);
    const LaneValue shifted = lanes.apply(Primitive::ShiftRight, wholeVectorSource(index, word),
                                          constant(plan.firstBit), constant(0));
    return lanes.apply(Primitive::And, shifted, constant((1U << plan.bits) - 1), constant(0));
  }

  static LaneValue constant(std::uint32_t number) { return LaneValue::of(Term::of(number)); }

  /// The one value that a register has in all lanes that may be on, if it has one.
  [[nodiscard]] std::optional<Term> sharedValueOf(Registers registers, unsigned word) const {
    if (!registers.isVector()) {
      const Uniform value = scalarOf(registers, word);
      return value.hasDoubt() ? std::nullopt : std::optional(value.term());
    }
    const LaneValue& value = interpreter.vectorAt(wave, slotOf(registers) + word);
    if (value.pattern != nullptr || value.known == 0 || (mayBeOn() & ~value.known) != 0)
      return std::nullopt;
    return value.shared;
  }

  /// Each lane's bit of the mask that a vector instruction takes as a carry or a condition.
  LaneValue laneFlags() {
    Registers mask;
    for (const isa::Operand operand : instruction.reads())
      if (operand.isImplicit ? operand.registers.contains(Special::VccLo)
                             : operand.role == isa::Role::Source2)
        mask = operand.registers;
    if (mask.count == 0 || mask.isVector() || mayBeOn() == 0)
      return {};
    const WordPair words{symbols.resolve(scalarOf(mask, 0)),
                         symbols.resolve(scalarOf(mask, mask.count - 1))};
    if (!words[0].hasSymbol() && !words[1].hasSymbol()) {
      const LaneMask known = ~(words[0].doubt | LaneMask{words[1].doubt} << 32);
      if ((known & mayBeOn()) == 0)
        return {};
      LaneValue flags = lanes.fromMask(words[0].offset | LaneMask{words[1].offset} << 32);
      flags.known = known;
      return flags;
    }
    // A compiler keeps a condition that the whole wave shares in a mask too.
    const std::uint32_t lowLanes = wordOf(mayBeOn(), 0);
    if (lowLanes == 0 || words[0].hasDoubt() ||
        !symbols.isAllOrNothing(words[0].term(), lowLanes) ||
        (wordOf(mayBeOn(), 1) != 0 && words[0] != words[1]))
      return {};
    return LaneValue::of(
        symbols.isNonzero(symbols.apply(Primitive::And, words[0].term(), Term::of(lowLanes))));
  }

  // Formulas

  /// An input of a scalar formula that is not one of the instruction's sources.
  Uniform implicitScalar(Input input) {
    switch (input) {
    case Input::Flag: return interpreter.scalarAt(wave, slotOf(Special::Scc));
    case Input::OldResult: return scalarOf(instruction.result(), 0);
    case Input::OldResultHigh: return scalarOf(instruction.result(), 1);
    case Input::Exec: return interpreter.scalarAt(wave, kExecLowSlot);
    case Input::ExecHigh: return interpreter.scalarAt(wave, kExecLowSlot + 1);
    case Input::Result: return scalarResult[0];
    default: assert(input == Input::ResultHigh); return scalarResult[1];
    }
  }

  // Most nodes of a formula are leaves, so the next function is inlined, and only a primitive costs
  // a call. The same goes for `evaluateVector`.
  [[gnu::always_inline]] Uniform evaluateScalar(const Expression* expression) {
    if (expression == nullptr || expression->kind == Expression::Kind::Constant)
      return Uniform::of(expression != nullptr ? expression->constant : 0);
    if (expression->kind == Expression::Kind::Primitive)
      return applyToScalars(*expression);
    const auto index = static_cast<unsigned>(expression->input);
    return expression->input <= Input::Source2High ? scalarSource(index % 3, index / 3)
                                                   : implicitScalar(expression->input);
  }

  [[gnu::noinline]] Uniform applyToScalars(const Expression& expression) {
    const auto [first, second, third] = expression.operands;
    const Uniform left = evaluateScalar(first);
    if (expression.primitive == Primitive::Select && left.isSure())
      return evaluateScalar(left.offset != 0 ? second : third);
    const Uniform right = evaluateScalar(second);
    return symbols.applyToAny(expression.primitive, left, right, evaluateScalar(third));
  }

  [[gnu::always_inline]] LaneValue evaluateVector(const Expression* expression) {
    if (expression == nullptr || expression->kind == Expression::Kind::Constant)
      return constant(expression != nullptr ? expression->constant : 0);
    if (expression->kind == Expression::Kind::Primitive)
      return applyToVectors(*expression);
    const auto index = static_cast<unsigned>(expression->input);
    switch (expression->input) {
    case Input::Flag: return laneFlags();
    case Input::Lane: return interpreter.laneNumbers;
    case Input::Result: return result[0];
    default: return vectorSource(index % 3, index / 3);
    }
  }

  [[gnu::noinline]] LaneValue applyToVectors(const Expression& expression) {
    const auto [first, second, third] = expression.operands;
    const LaneValue left = evaluateVector(first);
    if ((left.known & mayBeOn()) == 0)
      return {};
    if (expression.primitive == Primitive::Select && left.isConstant())
      return evaluateVector(left.shared.offset != 0 ? second : third);
    const LaneValue right = evaluateVector(second);
    return lanes.apply(expression.primitive, left, right, evaluateVector(third));
  }

  /// Whether more than the low word of a 64-bit result has to be computed.
  [[nodiscard]] bool needsHighWord() const { return used.operands != 1 || used.words != 1; }

  void runScalar(const isa::Formula& formula) {
    WordPair words{evaluateScalar(formula.result)};
    if (formula.resultHigh != nullptr && needsHighWord())
      words[1] = evaluateScalar(formula.resultHigh);
    WordPair oldExec{interpreter.scalarAt(wave, kExecLowSlot),
                     interpreter.scalarAt(wave, kExecLowSlot + 1)};
    if (instruction.form->execChange == isa::ExecChange::Restores && wave.execDoubt != 0)
      endDoubt(words, oldExec);
    scalarResult = words;
    // SCC is computed from the old registers, so it is written first.
    forEachResult([&](const isa::Operand& operand) {
      if (operand.registers.contains(Special::Scc))
        writeScalars(operand.registers, {formula.flag != nullptr ? evaluateScalar(formula.flag)
                                                                 : Uniform::inDoubt(1)});
    });
    forEachResult([&](const isa::Operand& operand) {
      if (!operand.registers.contains(Special::Scc))
        writeScalars(operand.registers,
                     opcode.has(Trait::SavesExec) && !operand.isImplicit ? oldExec : words);
    });
  }

  // A lane that an `if` or a loop has put in doubt is either on, or in the mask that holds the
  // others. So joining the two turns it on surely. An `else` swaps the two instead.
  void endDoubt(WordPair& newExec, WordPair& oldExec) const {
    for (unsigned half = 0; half < interpreter.kernel.waveSize / 32; ++half) {
      const std::uint32_t ended =
          oldExec.at(half).doubt & scalarOf(instruction.restoredMask(), half).restorable;
      oldExec.at(half).restorable = ended;
      if (opcode.operation == isa::Operation::Or)
        newExec.at(half) = symbols.applyToAny(Primitive::Or, newExec.at(half), Uniform::of(ended));
    }
  }

  void runVector(const isa::Formula& formula) {
    if (formula.result != nullptr)
      result[0] = evaluateVector(formula.result);
    if (formula.resultHigh != nullptr && needsHighWord())
      result[1] = evaluateVector(formula.resultHigh);
    std::optional<WordPair> mask;
    forEachResult([&](const isa::Operand& operand) {
      if (!operand.registers.isVector() && !mask)
        mask = maskOf(formula.flag != nullptr ? evaluateVector(formula.flag) : LaneValue());
    });
    forEachResult([&](const isa::Operand& operand) {
      if (!operand.registers.isVector())
        return writeScalars(operand.registers, *mask);
      for (unsigned word = 0; word < operand.registers.count; ++word)
        writeVector(slotOf(operand.registers) + word, result.at(word));
    });
  }

  // Both operations read their sources before either writes.
  void runDual() {
    forEachResult([&](const isa::Operand& operand) {
      const unsigned index = operand.isInSecond ? 1 : 0;
      sources =
          operand.isInSecond ? instruction.form->secondSources : instruction.form->sources.data();
      if (const isa::Formula* formula = opcode.formulas.at(index))
        result.at(index) = evaluateVector(formula->result);
    });
    forEachResult([&](const isa::Operand& operand) {
      for (unsigned word = 0; word < operand.registers.count; ++word)
        writeVector(slotOf(operand.registers) + word,
                    word == 0 ? result.at(operand.isInSecond ? 1 : 0) : LaneValue());
    });
  }

  // Instructions without a formula

  void readLane() {
    const unsigned slot = slotOf(instruction.source(0).registers);
    const LaneValue value = vectorSource(0, 0);
    const LaneMask first = mayBeOn() & -mayBeOn();
    Uniform lane =
        (first & wave.exec) != 0 ? Uniform::of(std::countr_zero(first)) : Uniform::inDoubt();
    if (opcode.operation == isa::Operation::ReadLane)
      lane = symbols.resolve(scalarSource(1, 0));
    const unsigned number = lane.offset & (interpreter.kernel.waveSize - 1);
    Uniform read = Uniform::inDoubt();
    if (lane.isSure() ? (value.known >> number & 1) != 0
                      : value.pattern == nullptr && value.known == kAllLanes)
      read = {value.shared.symbol, value.offsetIn(number)};
    for (const WaveRegisters::Spill& spill : wave.spills)
      if (lane.isSure() && spill.slot == slot && spill.lane == number)
        read = spill.value;
    writeScalars(instruction.result(), {read});
  }

  void writeLane() {
    const unsigned slot = slotOf(instruction.result());
    const Uniform lane = symbols.resolve(scalarSource(1, 0));
    if (!lane.isSure())
      return interpreter.forget(wave, instruction.result());
    const unsigned number = lane.offset & (interpreter.kernel.waveSize - 1);
    wave.vectors[interpreter.places[slot]].known &= ~(LaneMask{1} << number);
    std::erase_if(wave.spills, [&](const WaveRegisters::Spill& spill) {
      return spill.slot == slot && spill.lane == number;
    });
    wave.spills.push_back({slot, number, scalarSource(0, 0)});
  }

  // The low words of all parts of an address add up to the low word of the address. The same
  // address in LDS may hold another value after each barrier.
  void runLoad() {
    if (opcode.has(Trait::Merges))
      return writeUnknowns(std::nullopt);
    Term address = Term::of(instruction.memoryOffset());
    if (opcode.space == isa::Space::Lds)
      address = symbols.apply(Primitive::Add, address, symbols.unknown(mix(wave.barriers, 0)));
    for (const isa::Operand operand : instruction.reads()) {
      const std::optional<Term> part = sharedValueOf(operand.registers, 0);
      if (!part)
        return writeUnknowns(std::nullopt);
      address = symbols.apply(Primitive::Add, address, *part);
    }
    const Registers loaded = instruction.result();
    const unsigned bytes = std::min<unsigned>(instruction.form->accessBytes, 4);
    for (unsigned word = 0; word < loaded.count; ++word) {
      if (!isWordUsed(word))
        continue;
      const Uniform value =
          interpreter.load(symbols.apply(Primitive::Add, address, Term::of(4 * word)), bytes);
      if (loaded.isVector())
        writeVector(slotOf(loaded) + word, LaneValue::of(value));
      else
        writeScalars(loaded.at(word), {value});
    }
  }

  /// The identity of the result of an operation that is not modelled, if all lanes and waves are
  /// sure to get the same. A result of known inputs has none: nothing may be assumed of it, since
  /// it is not free to be any number.
  std::optional<std::uint64_t> identityOfInputs() {
    auto& numbers = interpreter.formNumbers;
    const unsigned form = numbers.try_emplace(instruction.form, numbers.size()).first->second;
    std::uint64_t identity = mix(~std::uint64_t{form}, instruction.immediate);
    bool hasSymbol = readsWorkgroupSetting(instruction, interpreter.kernel.processor());
    for (const isa::Operand operand : instruction.operands()) {
      // The bits of a lane mask differ between the lanes.
      if (operand.access == isa::Access::Read && operand.isImplicit && isValu(instruction))
        return std::nullopt;
      for (unsigned word = 0;
           word < operand.registers.count && operand.access != isa::Access::Write; ++word) {
        const std::optional<Term> shared = sharedValueOf(operand.registers, word);
        if (!shared)
          return std::nullopt;
        const Term value = symbols.resolve(*shared);
        identity = mix(identity, symbols.identityOf(value));
        hasSymbol |= value.hasSymbol();
      }
    }
    const bool takesMask = isValu(instruction) && opcode.operation == isa::Operation::Select;
    return hasSymbol && !takesMask ? std::optional(identity) : std::nullopt;
  }

  void writeUnknowns(std::optional<std::uint64_t> identity) {
    auto partOf = [&](unsigned part) {
      return identity ? Uniform(symbols.unknown(*identity + part)) : Uniform::inDoubt();
    };
    // Where nothing else decides, a run takes an unknown number to be other than 0.
    auto truthOf = [&](Uniform value) {
      return opcode.has(Trait::FindsEqualFloats) ? symbols.applyToAny(Primitive::Equal, value)
                                                 : symbols.isNonzero(value);
    };
    forEachResult([&](const isa::Operand& operand) {
      const Registers written = operand.registers;
      if (written.contains(Special::Scc))
        return writeScalars(written, {truthOf(partOf(written.first))});
      if (!written.isVector() && opcode.has(Trait::Compares))
        return writeScalars(written, maskOf(LaneValue::of(truthOf(partOf(0)))));
      for (unsigned word = 0; word < written.count; ++word)
        if (written.isVector())
          writeVector(slotOf(written) + word, identity ? LaneValue::of(partOf(word)) : LaneValue());
        else
          writeScalars(written.at(word), {partOf(word)});
    });
  }

  // Writing results

  /// The mask of the lanes that are on and have a flag of 1.
  WordPair maskOf(const LaneValue& flags) {
    const bool isEven = flags.pattern == nullptr;
    const LaneMask known = isEven || flags.shared.isSure() ? flags.known : 0;
    const LaneMask unknown = mayBeOn() & ~known;
    WordPair words;
    if (isEven && flags.shared.hasSymbol()) {
      for (unsigned half = 0; half < interpreter.kernel.waveSize / 32; ++half) {
        Uniform word =
            symbols.apply(Primitive::Select, flags.shared, Term::of(wordOf(known, half)), {});
        word = symbols.applyToAny(Primitive::Or, word, Uniform::inDoubt(wordOf(unknown, half)));
        words.at(half) = symbols.applyToAny(Primitive::And, word,
                                            interpreter.scalarAt(wave, kExecLowSlot + half));
      }
      return words;
    }
    const LaneMask ones = known != 0 ? known & LaneArithmetic::toMask(flags) : 0;
    for (const unsigned half : {0, 1})
      words[half] = {0, wordOf(ones & wave.exec, half),
                     wordOf(unknown | (ones & wave.execDoubt), half)};
    return words;
  }

  void writeVector(unsigned slot, const LaneValue& value) {
    LaneValue& held = wave.vectors[interpreter.places[slot]];
    if (used.keepsOtherLanes) {
      held.known &= wave.launched & ~wave.execDoubt;
      held = lanes.blend(wave.exec, value, held);
    } else {
      held = value;
    }
    wave.dropSpillsIn(slot);
  }

  void writeScalars(Registers written, const WordPair& words) {
    if (written.isExec())
      return writeExec(written, words);
    for (unsigned word = 0; word < std::min<unsigned>(written.count, 2); ++word)
      if (const unsigned place = interpreter.places[slotOf(written) + word]; place != 0) {
        wave.scalars[place] = words[word];
        wave.scalars[place].restorable |= words[word].doubt & wordOf(wave.exec, word);
      }
  }

  void writeExec(Registers written, const WordPair& words) {
    if (words[0].hasSymbol() || words[1].hasSymbol()) {
      const Uniform any = symbols.isNonzero(
          symbols.applyToAny(Primitive::Or, words[0], written.count > 1 ? words[1] : Uniform()));
      if (any.hasSymbol() && !symbols.assume(any.term(), !wantsNoLanes))
        symbols.assume(any.term(), wantsNoLanes);
    }
    for (unsigned word = 0; word < written.count; ++word) {
      const Uniform value = symbols.settle(words[word]);
      if (const unsigned half = slotOf(written) - kExecLowSlot + word;
          half < interpreter.kernel.waveSize / 32)
        wave.setExec(half, value.hasSymbol() ? Uniform::inDoubt() : value);
    }
  }

  Interpreter& interpreter;
  Symbols& symbols;
  LaneArithmetic& lanes;
  WaveRegisters& wave;
  const Instruction& instruction;
  const isa::Opcode& opcode;
  const UsedResults used;
  const bool wantsNoLanes;
  const isa::Form::SourcePlan* sources;
  WordPair scalarResult = {};
  std::array<LaneValue, 2> result = {};
};

void Interpreter::execute(WaveRegisters& registers, const SliceStep& step, bool wantsNoLanes) {
  if (step.used.resetsExec)
    registers.resetExec();
  else
    Execution(*this, registers, step, wantsNoLanes).run(step.evaluation);
}

void Interpreter::forget(WaveRegisters& registers, Registers lost, LaneMask inLanes) {
  for (unsigned slot = slotOf(lost); slot < slotOf(lost) + lost.count; ++slot) {
    if (places[slot] == 0)
      continue;
    if (lost.isVector())
      registers.vectors[places[slot]].known &= ~inLanes;
    else
      registers.scalars[places[slot]] = Uniform::inDoubt();
    registers.dropSpillsIn(slot);
  }
}

Uniform Interpreter::isTaken(const WaveRegisters& registers, const Instruction& branch) {
  using enum isa::Condition;
  const isa::Condition condition = branch.opcode().condition;
  if (condition == Other)
    return Uniform::inDoubt(1);
  Uniform tested = scalarAt(registers, slotOf(Special::Scc));
  if (condition >= Vccz) {
    const unsigned slot = slotOf(condition >= Execz ? Special::ExecLo : Special::VccLo);
    tested = symbols.applyToAny(Primitive::Or, scalarAt(registers, slot),
                                kernel.waveSize == 64 ? scalarAt(registers, slot + 1) : Uniform());
  }
  const bool isOnZero = condition == Scc0 || condition == Vccz || condition == Execz;
  return isOnZero ? symbols.applyToAny(Primitive::Equal, tested) : symbols.isNonzero(tested);
}

} // namespace gcnregs::analysis
