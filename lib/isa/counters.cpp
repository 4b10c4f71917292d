// Memory operations finish asynchronously, so code must wait on a counter before it uses their
// registers. This file models which queues an instruction enters, which registers stay busy
// meanwhile, and how a wait encodes its counts. It keeps no state: each answer follows from the
// instructions and the hardware generation.
//
// The facts are from the chapter "Data Dependency Resolution" of AMD's ISA manuals, and from LLVM's
// SIInsertWaitcnts.cpp. The fields are those that llvm-mc encodes.

#include "isa/counters.h"

#include "support/format.h"

#include <bit>

namespace gcnregs::isa {
namespace {

std::uint16_t vectorQueuesOf(const Instruction& instruction, const Hardware& hardware) {
  const Opcode& opcode = instruction.opcode();
  if (opcode.has(Trait::MovesTensor))
    return maskOf(Queue::Tensors);
  if (opcode.has(Trait::IsAsync))
    return maskOf(Queue::Async);
  if (hardware.generation >= 12 && opcode.has(Trait::Samples))
    return maskOf(Queue::Samples);
  if (hardware.generation >= 12 && opcode.has(Trait::TracesRay))
    return maskOf(Queue::Bvh);
  // Before gfx10, stores share the counter of loads. A vector memory instruction without operands
  // is a cache flush, and is not counted as a store.
  const bool isCounted = instruction.form->hasResult || opcode.has(Trait::LoadsToLds) ||
                         opcode.has(Trait::CountsAsLoad) ||
                         (hardware.generation < 10 && instruction.form->operandCount != 0);
  const bool holdsData =
      hardware.generation == 6 && opcode.stores && !opcode.has(Trait::LoadsToLds);
  return (isCounted ? maskOf(Queue::Loads) : 0) | (holdsData ? maskOf(Queue::Exports) : 0) |
         (opcode.space == Space::Flat ? maskOf(Queue::Lds) : 0);
}

/// The field of a counter in `s_waitcnt`. On gfx9 and gfx10, vmcnt lies in two pieces.
std::uint16_t combinedFieldOf(Counter counter, unsigned generation) {
  const bool isGfx11 = generation == 11;
  switch (counter) {
  case Counter::Loads: return isGfx11 ? 0xfc00 : 0x000f | (generation >= 9 ? 0xc000 : 0);
  case Counter::Lds: return isGfx11 ? 0x03f0 : 0x0f00 | (generation == 10 ? 0x3000 : 0);
  case Counter::Exports: return isGfx11 ? 0x0007 : 0x0070;
  default: return 0;
  }
}

/// The mask of the bits that hold `counter` in the immediate of a wait of this kind, or 0 if the
/// wait has no field for that counter.
std::uint16_t fieldOf(WaitKind kind, Counter counter, const Hardware& hardware) {
  if (kind == WaitKind::Combined && hardware.generation < 12)
    return combinedFieldOf(counter, hardware.generation);
  if (kind == WaitKind::LoadsAndLds && counter == Counter::Loads)
    return 0x3f00;
  if (kind == WaitKind::LoadsAndLds || kind == WaitKind::StoresAndLds)
    return counter == Counter::Lds ? 0x3f : 0;
  const bool isItsOwn = static_cast<unsigned>(kind) == static_cast<unsigned>(counter) + 1;
  return isItsOwn && kind <= WaitKind::Tensors ? maximumOf(counter, hardware) : 0;
}

unsigned extract(unsigned immediate, std::uint16_t field) {
  const int shift = std::countr_zero(field);
  const int width = std::countr_one(static_cast<unsigned>(field >> shift));
  const auto rest = static_cast<std::uint16_t>(field & ~(((1U << width) - 1) << shift));
  const unsigned low = immediate >> shift & ((1U << width) - 1);
  return rest == 0 ? low : low | (immediate & rest) >> std::countr_zero(rest) << width;
}

std::uint16_t deposit(unsigned count, std::uint16_t field) {
  std::uint16_t bits = 0;
  for (unsigned rest = field; rest != 0; rest &= rest - 1, count >>= 1)
    bits |= (count & 1) << std::countr_zero(rest);
  return bits;
}

/// The half of a register that an operand accesses. For the data of a 16-bit load or store, the
/// opcode may select the half although the operand names the whole register.
Half halfOf(const Instruction& instruction, const Operand& operand) {
  const Opcode& opcode = instruction.opcode();
  if (opcode.space == Space::None || operand.role == Role::Address)
    return operand.half;
  if (opcode.has(Trait::MovesHighHalf))
    return Half::High;
  return opcode.has(Trait::MovesLowHalf) ? Half::Low : operand.half;
}

/// Whether two loads of one queue write a register in the order in which they were issued.
bool writeInOrder(const Instruction& older, const Instruction& younger, Queue queue,
                  const Hardware& hardware) {
  if (queue == Queue::Scalars || (younger.form->queues & maskOf(queue)) == 0)
    return false;
  if (queue == Queue::Exports)
    return older.opcode().has(Trait::LoadsParameter) && younger.opcode().has(Trait::LoadsParameter);
  if (queue == Queue::Lds || queue == Queue::Gds)
    return true;
  // Sampler loads and ray-tracing loads each take their own path through the hardware, so two loads
  // stay in order only if they take the same path.
  auto pathOf = [](const Opcode& opcode) {
    return std::pair(opcode.has(Trait::Samples), opcode.has(Trait::TracesRay));
  };
  return hardware.generation < 12 && pathOf(older.opcode()) == pathOf(younger.opcode());
}

} // namespace

std::uint16_t queuesOf(const Instruction& instruction, const Hardware& hardware) {
  const Opcode& opcode = instruction.opcode();
  if (opcode.has(Trait::LoadsParameter) || opcode.unit == Unit::Export)
    return maskOf(Queue::Exports);
  if (opcode.unit == Unit::VectorMemory)
    return vectorQueuesOf(instruction, hardware);
  if (instruction.is(Property::UsesGds))
    return maskOf(Queue::Gds) | maskOf(Queue::Exports);
  if (opcode.unit == Unit::Lds)
    return maskOf(opcode.has(Trait::IsAsync) ? Queue::Async : Queue::Lds);
  return opcode.unit == Unit::ScalarMemory || opcode.has(Trait::ReturnsLate)
             ? maskOf(Queue::Scalars)
             : 0;
}

std::string_view nameOf(Counter counter, const Hardware& hardware) {
  constexpr std::array<std::string_view, kCounterCount> kNames{
      "loadcnt", "samplecnt", "bvhcnt", "dscnt", "kmcnt", "expcnt", "asynccnt", "tensorcnt"};
  if (hardware.generation < 12 && counter != Counter::Exports)
    return counter == Counter::Loads ? "vmcnt" : "lgkmcnt";
  return kNames.at(static_cast<size_t>(counter));
}

unsigned maximumOf(Counter counter, const Hardware& hardware) {
  switch (counter) {
  case Counter::Loads: return hardware.generation < 9 ? 15 : 63;
  case Counter::Lds: return hardware.generation < 10 ? 15 : 63;
  case Counter::Scalars: return 31;
  case Counter::Bvh:
  case Counter::Exports: return 7;
  default: return 63;
  }
}

Guards guardsOf(const Instruction& instruction, Queue queue) {
  Guards guards;
  if (queue != Queue::Exports || instruction.opcode().has(Trait::LoadsParameter)) {
    for (const Operand operand : instruction.writes())
      guards.push_back({operand.registers, halfOf(instruction, operand)});
    return guards;
  }
  for (const Operand operand : instruction.reads())
    if (operand.registers.isVector() &&
        (operand.role == Role::Data || instruction.is(Property::UsesGds)))
      guards.push_back({operand.registers, Half::None, false});
  return guards;
}

bool conflicts(const Instruction& older, Queue queue, const Guard& guard,
               const Instruction& younger, const Operand& operand, const Hardware& hardware) {
  if (!guard.registers.overlaps(operand.accessed()) || operand.access == Access::Named)
    return false;
  if (!halvesOverlap(guard.half, halfOf(younger, operand)))
    return false;
  return operand.writes() ? !writeInOrder(older, younger, queue, hardware) : guard.isWritten;
}

void Wait::tighten(const Wait& other) {
  for (unsigned index = 0; index < kCounterCount; ++index)
    counts[index] = std::min(counts[index], other.counts[index]);
}

llvm::SmallVector<Counter, 3> Wait::counters() const {
  llvm::SmallVector<Counter, 3> named;
  for (unsigned index = 0; index < kCounterCount; ++index)
    if (counts[index] != kAny)
      named.push_back(static_cast<Counter>(index));
  return named;
}

bool waitsForCounters(const Opcode& opcode, const Hardware& hardware) {
  return (opcode.waitKind != WaitKind::None && opcode.waitKind <= WaitKind::Idle) ||
         (opcode.has(Trait::Interpolates) && hardware.generation >= 11);
}

Wait waitOf(const Instruction& instruction, const Hardware& hardware) {
  const WaitKind kind = instruction.opcode().waitKind;
  Wait wait;
  auto read = [&](Counter counter, std::uint16_t field) {
    if (field != 0 && (instruction.immediate & field) != field)
      wait.tighten(counter, extract(instruction.immediate, field));
  };
  if (kind == WaitKind::None) {
    read(Counter::Exports, 0x0700);
  } else if (kind <= WaitKind::Tensors) {
    const auto counter = static_cast<Counter>(static_cast<unsigned>(kind) - 1);
    read(counter, maximumOf(counter, hardware));
  } else if (kind == WaitKind::Idle || (kind == WaitKind::Combined && hardware.generation >= 12)) {
    // The RDNA4 manual makes s_waitcnt another name for s_wait_idle.
    for (unsigned index = 0; index < kCounterCount; ++index)
      wait.tighten(static_cast<Counter>(index), 0);
  } else {
    for (const Counter counter : {Counter::Loads, Counter::Lds, Counter::Exports})
      read(counter, fieldOf(kind, counter, hardware));
  }
  return wait;
}

bool hasField(WaitKind kind, Counter counter, const Hardware& hardware) {
  return fieldOf(kind, counter, hardware) != 0;
}

std::uint16_t tightened(WaitKind kind, std::uint16_t immediate, const Wait& wait,
                        const Hardware& hardware) {
  for (const Counter counter : wait.counters())
    if (const std::uint16_t field = fieldOf(kind, counter, hardware);
        field != 0 && wait[counter] < extract(immediate, field))
      immediate = (immediate & ~field) | deposit(wait[counter], field);
  return immediate;
}

llvm::SmallVector<std::string, 2> spell(const Wait& wait, const Hardware& hardware) {
  llvm::SmallVector<std::string, 2> instructions;
  for (const Counter counter : wait.counters()) {
    const std::string_view name = nameOf(counter, hardware);
    if (hardware.generation >= 12)
      instructions.push_back(formatted("s_wait_{} {}", name, wait[counter]));
    else
      (instructions.empty() ? instructions.emplace_back("s_waitcnt") : instructions.back()) +=
          formatted(" {}({})", name, wait[counter]);
  }
  return instructions;
}

} // namespace gcnregs::isa
