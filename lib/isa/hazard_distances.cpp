// Some rows of hazard_table.cpp need more than a constant. The functions here take a `Pair` of
// instructions and keep no state. Each returns either the distance that the pair needs (0 for no
// hazard), or whether the second instruction arms, disarms or ends a hazard.
//
// The figures are from LLVM's GCNHazardRecognizer.cpp. Section 7.5 of the MI300 ISA manual confirms
// the matrix figures of gfx942, most of which follow from the number of passes of the first
// instruction.

#include "isa/hazard_distances.h"

#include "isa/counters.h"
#include "isa/hazard_terms.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::isa::distances {
namespace {

using namespace terms;

bool isOn(const Pair& pair, HazardFamily family) { return pair.hardware.hazardFamily == family; }
unsigned passesOf(const Pair& pair) { return pair.first.form->matrixPasses; }
bool isDouble(const Instruction& instruction) { return with<Trait::HasF64Inputs>(instruction); }

/// Picks the distance after an f64 matrix instruction: `small` for the shape 4x4x4, `large` for
/// 16x16x4, and `largeOnGfx950` for 16x16x4 on gfx950.
unsigned ofDouble(const Pair& pair, unsigned small, unsigned large, unsigned largeOnGfx950) {
  if (pair.first.result().count == 2)
    return small;
  return isOn(pair, HazardFamily::Gfx950) ? largeOnGfx950 : large;
}

/// The wait states until a matrix instruction has written its whole result. This holds from gfx90a
/// on, and not for f64 instructions.
unsigned latencyOf(const Pair& pair) {
  const unsigned passes = passesOf(pair);
  if (!isOn(pair, HazardFamily::Gfx90a) && !xdl(pair.first))
    return passes + 2;
  return passes + (isOn(pair, HazardFamily::Gfx950) && passes != 2 ? 4 : 3);
}

bool isSameSum(const Pair& pair) {
  return pair.firstOperand.registers == pair.secondOperand.registers;
}

bool takes(const Instruction& instruction, auto kind, Registers registers) {
  return std::ranges::any_of(instruction.operands(), [&](Operand operand) {
    return kind(instruction, operand) && operand.registers.overlaps(registers);
  });
}

/// Whether the instruction is a parameter load that waits until memory instructions have read their
/// VGPRs. It has a bit for that from gfx12 on.
bool waitsForSourcesItself(const Instruction& instruction, const Hardware& hardware) {
  return with<Trait::LoadsParameter>(instruction) && hardware.generation >= 12 &&
         (instruction.form->parameterWaits & 0x80) == 0;
}

/// How many VALU instructions can issue while a WMMA of gfx125x still runs. The figures are those
/// of LLVM's `checkWMMACoexecutionHazards`, for the latencies in its SISchedule.td.
unsigned coexecutionSlotsOf(const Instruction& wmma, const Hardware& hardware) {
  // The wider factor takes 8 VGPRs if it is 16x64 of fp8 or 16x128 of fp4, and 16 if it is 16x128
  // of fp8.
  const unsigned width = std::max(wmma.source(0).registers.count, wmma.source(1).registers.count);
  const bool isSparse = with<Trait::IsSparse>(wmma);
  const bool hasSmallFloats =
      with<Trait::HasByteFloatInputs>(wmma) || with<Trait::ChoosesFormats>(wmma);
  if (hardware.slowWmma)
    return with<Trait::HasIntegerInputs>(wmma) || (!isSparse && width > 8) ? 16 : 8;
  if (with<Trait::HasIntegerInputs>(wmma) || (with<Trait::ChoosesFormats>(wmma) && width == 16))
    return isSparse ? 4 : 8;
  if (hasSmallFloats && width == 8)
    return 1;
  return isSparse ? 2 : 4;
}

} // namespace

unsigned afterWideStore(const Pair& pair) {
  return pair.hardware.hazardFamily >= HazardFamily::Gfx940 ? 2 : 1;
}

unsigned afterSetreg(const Pair& pair) {
  constexpr unsigned kRegisterId = 0x3f;
  if (((pair.first.immediate ^ pair.second.immediate) & kRegisterId) != 0)
    return 0;
  return setreg(pair.second) && pair.hardware.generation < 8 ? 1 : 2;
}

unsigned afterDot(const Pair& pair) {
  const Operand& operand = pair.secondOperand;
  const bool continuesSum = &pair.first.opcode() == &pair.second.opcode() &&
                            (operand.writes() || sum(pair.second, operand));
  return continuesSum || (operand.writes() && !on<Unit::Vector>(pair.second)) ? 0 : 3;
}

unsigned beforeMatrix(const Pair& pair) {
  const bool isExec = pair.firstOperand.registers.isExec();
  if (isOn(pair, HazardFamily::Gfx908) ? agprWrite(pair.first)
                                       : agprWrite(pair.second) || with<Trait::IsDot>(pair.first))
    return 0;
  return isExec ? 4 : 2;
}

unsigned sameSum(const Pair& pair) {
  if (!isSameSum(pair))
    return 0;
  if (isDouble(pair.first))
    return isDouble(pair.second) ? ofDouble(pair, 4, 0, 0) : 0;
  return !isOn(pair, HazardFamily::Gfx90a) && passesOf(pair) == 2 ? 2 : 0;
}

// https://github.com/llvm/llvm-project/pull/218363
unsigned otherShape(const Pair& pair) {
  return isSameSum(pair) && xdl(pair.first) && passesOf(pair) != pair.second.form->matrixPasses
             ? latencyOf(pair) - 2
             : 0;
}

unsigned overlappingSum(const Pair& pair) {
  if (isSameSum(pair))
    return 0;
  if (isOn(pair, HazardFamily::Gfx908))
    return 2;
  if (isOn(pair, HazardFamily::Gfx90a) && !isDouble(pair.first))
    return passesOf(pair) + (isDouble(pair.second) ? 1 : 0);
  if (isDouble(pair.first)) {
    const bool sharesUnit =
        isOn(pair, HazardFamily::Gfx90a) ? isDouble(pair.second) : !xdl(pair.second);
    return sharesUnit ? ofDouble(pair, 4, 9, 17) : 0;
  }
  if (!xdl(pair.first))
    return xdl(pair.second) ? 0 : passesOf(pair);
  return passesOf(pair) +
         (isOn(pair, HazardFamily::Gfx950) && (passesOf(pair) != 2 || xdl(pair.second)) ? 2 : 1);
}

unsigned resultAsFactor(const Pair& pair) {
  if (isOn(pair, HazardFamily::Gfx908))
    return 4;
  return isDouble(pair.first) ? ofDouble(pair, 6, 11, 19) : latencyOf(pair);
}

unsigned resultRead(const Pair& pair) {
  if (isOn(pair, HazardFamily::Gfx908))
    return passesOf(pair) + 2;
  if (!isDouble(pair.first))
    return latencyOf(pair);
  return memory(pair.second) ? ofDouble(pair, 9, 18, 18) : ofDouble(pair, 6, 11, 19);
}

unsigned resultWritten(const Pair& pair) {
  if (isOn(pair, HazardFamily::Gfx908))
    return passesOf(pair) - 1;
  return isDouble(pair.first) ? ofDouble(pair, 6, 11, 11) : latencyOf(pair);
}

unsigned sumWritten(const Pair& pair) {
  if (isOn(pair, HazardFamily::Gfx908))
    return std::max(passesOf(pair), 3U) - 3;
  return isDouble(pair.first) || (!isOn(pair, HazardFamily::Gfx90a) && !xdl(pair.first))
             ? 0
             : passesOf(pair) - 1;
}

unsigned loadOverMatrix(const Pair& pair) {
  return pair.firstOperand.writes() ? resultWritten(pair) : sumWritten(pair);
}

unsigned afterAgprWrite(const Pair& pair) {
  return on<Unit::Matrix>(pair.second) && sum(pair.second, pair.secondOperand) ? 1 : 3;
}

unsigned acrossBranch(const Pair& pair) {
  auto isBranch = [](const Instruction* other) { return other->flow() != Flow::Next; };
  return pair.first.opcode().unit != pair.second.opcode().unit &&
                 llvm::any_of(pair.between, isBranch)
             ? 1
             : 0;
}

unsigned beforePermute(const Pair& pair) {
  const HazardFamily family = pair.hardware.hazardFamily;
  return with<Trait::Compares>(pair.first) && family != HazardFamily::Gfx1030 ? 1 : 0;
}

// The second instruction reads one VGPR from before a scalar write of EXEC, and one from after it.
unsigned acrossExecWrite(const Pair& pair) {

  bool hasExecChanged = false;
  unsigned before = 0;
  for (const Instruction* other : pair.between) {
    hasExecChanged |= on<Unit::Scalar>(*other) && other->form->execChange != ExecChange::None;
    if (other->writes().overlap(pair.firstOperand.registers))
      return 0;
    if (!isValu(*other))
      continue;
    if (hasExecChanged && before < 3 && takes(pair.second, reads<isVgpr>, other->result()))
      return before + 6;
    ++before;
  }
  return 0;
}

bool usesAsMask(const Pair& pair) {
  return isValu(pair.second) && takes(pair.second, laneMask, pair.firstOperand.registers);
}

// A VALU instruction that reads any other SGPR evicts the lane mask from the cache, which disarms
// the hazard. So does an earlier write of the register, which needs its own wait.
bool evictsMask(const Pair& pair) {
  return waitsForAlu(pair.second, kSaSdst) || matches({isValu, reads<isSgpr>}, pair.second) ||
         pair.second.writes().overlap(pair.firstOperand.registers);
}

// The hardware interlocks a scalar read of an SGPR that a VALU instruction wrote, so such a pair is
// no hazard.
unsigned afterSgprRewrite(const Pair& pair) {
  return isValu(pair.first) && !isValu(pair.second) ? 0 : 1;
}

// The hardware tracks SGPRs in aligned pairs, so a VALU read of either register of a pair arms the
// hazard.
bool readsPairInValu(const Pair& pair) {
  return isValu(pair.second) &&
         takes(pair.second, reads<isSgpr>, wholePairsOf(pair.firstOperand.registers));
}

unsigned afterWmma(const Pair& pair) {
  // A write to the matrix C also needs the distance, though LLVM does not give it yet
  // (https://github.com/llvm/llvm-project/issues/222932).
  const bool isMatrix = on<Unit::Matrix>(pair.second);
  if (isMatrix ? !pair.firstOperand.writes() || !factor(pair.second, pair.secondOperand) ||
                     !xdl(pair.second)
               : !pair.firstOperand.writes() && !pair.secondOperand.writes())
    return 0;
  return coexecutionSlotsOf(pair.first, pair.hardware) + (isMatrix ? 1 : 0);
}

// Another VALU instruction may neither read the result nor overwrite a source.
unsigned afterTranscendental(const Pair& pair) {
  const bool isSecondRead = pair.secondOperand.access == Access::Read;
  return pair.firstOperand.writes() == isSecondRead ? 1 : 0;
}

unsigned acrossDoubleMatrix(const Pair& pair) {
  return llvm::any_of(pair.between, [](const Instruction* other) { return isDouble(*other); }) ? 2
                                                                                               : 0;
}

// Three wait states end this hazard too.
unsigned beforeDenormMode(const Pair& pair) {
  unsigned states = 0;
  for (const Instruction* other : pair.between)
    states += waitStatesOf(*other, pair.hardware);
  return states < 3 ? 1 : 0;
}

// The load has a field that lets at most so many VALU instructions be unfinished. A transcendental
// one finishes out of order, so with one on the way only a count of 0 helps.
unsigned beforeParameterLoad(const Pair& pair) {
  auto isTranscendental = [](const Instruction* other) {
    return with<Trait::IsTranscendental>(*other);
  };
  const unsigned allowed = pair.second.form->parameterWaits & 0xf;
  return allowed != 0 &&
                 (isTranscendental(&pair.first) || llvm::any_of(pair.between, isTranscendental))
             ? 15
             : allowed;
}

unsigned unlessItWaitsForSources(const Pair& pair) {
  return waitsForSourcesItself(pair.second, pair.hardware) ? 0 : 1;
}

unsigned beforeScratchBase(const Pair& pair) {
  return pair.first.writes().overlap({RegisterFile::Sgpr, 2, 102}) ? 10 : 0;
}

bool writesAnySgpr(const Instruction& instruction) {
  return matches({anything, writes<isScalarRegister>}, instruction) &&
         instruction.form->queues == 0;
}

bool writesWholeVcc(const Pair& pair) {
  return std::ranges::count(pair.second.writes(), registersOf(Special::VccLo, 2),
                            &Operand::registers) != 0;
}

// Only a write of VCC that comes after the load has returned makes vccz right again.
bool restoresVccz(const Pair& pair) {
  return writesWholeVcc(pair) && llvm::any_of(pair.between, [&](const Instruction* other) {
           return other->is(Property::Waits) && waitOf(*other, pair.hardware)[Counter::Lds] == 0;
         });
}

bool waitsForAnything(const Pair& pair) {
  const WaitKind kind = pair.second.opcode().waitKind;
  return (kind != WaitKind::None && kind <= WaitKind::Idle) || beforeDenormMode(pair) == 0;
}

bool accessesMemory(const Pair& pair) {
  const Instruction& next = pair.second;
  return memory(next) ||
         (with<Trait::LoadsParameter>(next) && (next.form->parameterWaits & 0xf) == 0);
}

bool releasesMemorySources(const Pair& pair) {
  const Instruction& next = pair.second;
  return on<Unit::Export>(next) || waitsForNothingInFlight(pair) ||
         waitsForSourcesItself(next, pair.hardware);
}

bool endsTranslations(const Pair& pair) {
  const Instruction& next = pair.second;
  // A later access has a pair of its own with the atomic.
  return (next.form->drainedQueues & maskOf(Queue::LoadTranslations)) != 0 ||
         on<Unit::VectorMemory>(next) ||
         (next.is(Property::Waits) &&
          limitOf(waitOf(next, pair.hardware),
                  pair.first.opcode().stores ? Queue::StoreTranslations : Queue::LoadTranslations,
                  pair.hardware) == 0);
}

bool waitsForNothingInFlight(const Pair& pair) {
  return pair.second.opcode().waitKind == WaitKind::Combined && pair.second.immediate == 0;
}

bool followsScalarLoad(const Pair& pair) {
  const Instruction& next = pair.second;
  if (next.is(Property::Waits))
    return waitOf(next, pair.hardware)[Counter::Lds] == 0;
  return on<Unit::Scalar>(next) && next.opcode().format != Format::Sopp &&
         next.opcode().waitKind == WaitKind::None;
}

bool writesSgprInValu(const Pair& pair) { return matches({isValu, writes<isSgpr>}, pair.second); }

bool drainsMemory(const Pair& pair) {
  return memory(pair.second) ||
         (pair.second.opcode().waitKind == WaitKind::Stores && pair.second.immediate == 0);
}

bool drainsValu(const Pair& pair) {
  auto isTranscendental = [](const Instruction* other) {
    return with<Trait::IsTranscendental>(*other);
  };
  return memory(pair.second) || with<Trait::LoadsParameter>(pair.second) ||
         (isTranscendental(&pair.second) && llvm::any_of(pair.between, isTranscendental));
}

bool drainsScalarWrites(const Pair& pair) {
  const Instruction& next = pair.second;
  if (pair.hardware.generation >= 12 && drainsSgprWrites(next))
    return true;
  if (!isValu(pair.first))
    return waitsForAlu(next, kSaSdst);
  return matches({on<Unit::Scalar>, reads<isSgpr>}, next) ||
         waitsForAlu(next, matches({isValu, writes<isVcc>}, pair.first) ? kVaVcc : kVaSdst);
}

} // namespace gcnregs::isa::distances
