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
  if (opcode.has(Trait::Prefetches))
    return 0;
  // Asynchronous loads and stores share a counter, but may overtake each other.
  if (opcode.has(Trait::IsAsync))
    return maskOf(opcode.has(Trait::LoadsToLds) ? Queue::Async : Queue::AsyncStores);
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
  if ((kind == WaitKind::LoadsAndLds && counter == Counter::Loads) ||
      (kind == WaitKind::StoresAndLds && counter == Counter::Stores))
    return 0x3f00;
  if (kind == WaitKind::LoadsAndLds || kind == WaitKind::StoresAndLds)
    return counter == Counter::Lds ? 0x3f : 0;
  const bool isItsOwn = static_cast<unsigned>(kind) == static_cast<unsigned>(counter) + 1;
  return isItsOwn && kind <= WaitKind::Stores ? maximumOf(counter, hardware) : 0;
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

/// Whether the two halves of a VGPR are independent while a 16-bit load into one is in flight. With
/// SRAM ECC, the load writes the whole register (https://github.com/llvm/llvm-project/pull/161256).
/// From gfx11 on, it may disturb a VALU access to the other half (`determineVGPR16Dependency` in
/// SIInsertWaitcnts.cpp).
bool keepsHalvesApart(const Instruction& younger, const Hardware& hardware) {
  return hardware.sramecc == Support::No && (hardware.generation < 11 || !isValu(younger));
}

/// Whether the instruction is a vector memory operation with an address. Tensor operations have
/// their own hardware, and a cache flush has no operands.
bool hasVectorAddress(const Instruction& instruction) {
  const Opcode& opcode = instruction.opcode();
  return opcode.unit == Unit::VectorMemory && !opcode.has(Trait::MovesTensor) &&
         instruction.form->operandCount != 0;
}

/// Whether xcnt counts the instruction as a vector memory operation (`getEventsForImpl` in LLVM's
/// AMDGPUHWEvents.cpp).
bool isTranslated(const Instruction& instruction) {
  return hasVectorAddress(instruction) && !instruction.opcode().has(Trait::Prefetches) &&
         !instruction.opcode().has(Trait::IsAsync);
}

/// Whether the hardware waits for all translations before it issues the instruction
/// (`SIInstrInfo::isXcntDrain`).
bool drainsTranslations(const Instruction& instruction) {
  const Opcode& opcode = instruction.opcode();
  return instruction.flow() != Flow::Next || opcode.operation == Operation::SetHardwareRegister ||
         std::ranges::any_of(std::array{Trait::Traps, Trait::GetsHardwareRegister,
                                        Trait::SendsMessage, Trait::ReturnsLate,
                                        Trait::SignalsBarrier, Trait::WaitsAtBarrier},
                             [&](Trait trait) { return opcode.has(trait); });
}

/// The pipeline of a VALU instruction (`getExpertSchedulingEventType` in LLVM's
/// AMDGPUHWEvents.cpp).
Queue pipelineOf(const Opcode& opcode) {
  if (opcode.unit == Unit::Matrix && !opcode.has(Trait::HasF32Inputs))
    return Queue::MatrixResults;
  if (opcode.has(Trait::IsTranscendental))
    return Queue::TranscendentalResults;
  return opcode.has(Trait::IsDouble) ? Queue::DoubleResults : Queue::PlainResults;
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

void describeModeQueues(Form& form) {
  const Instruction instruction{&form};
  const Opcode& opcode = *form.opcode;
  const bool isStore = (form.queues & ~maskOf(Queue::Lds)) == 0;
  if (form.modes.replaysGroups) {
    constexpr Queues kVector = maskOf(Queue::LoadTranslations) | maskOf(Queue::StoreTranslations);
    constexpr Queues kScalar = maskOf(Queue::ScalarTranslations);
    // A switch between scalar and vector memory waits for the translations of the other kind.
    if (isTranslated(instruction)) {
      form.allQueues |= maskOf(isStore ? Queue::StoreTranslations : Queue::LoadTranslations);
      form.drainedQueues = kScalar;
    } else if (opcode.unit == Unit::ScalarMemory) {
      form.allQueues |= kScalar;
      form.drainedQueues = kVector;
    } else if (drainsTranslations(instruction)) {
      form.drainedQueues = kVector | kScalar;
    }
  }
  if (form.modes.isExpert) {
    if (isValu(instruction))
      form.allQueues |= maskOf(pipelineOf(opcode));
    else if (opcode.unit == Unit::Lds)
      form.allQueues |= maskOf(Queue::LdsSources);
    else if (hasVectorAddress(instruction))
      form.allQueues |= maskOf(isStore ? Queue::StoreSources : Queue::LoadSources);
  }
  if ((form.modes.isExpert || form.modes.replaysGroups) && opcode.waitKind != WaitKind::None &&
      opcode.waitKind != WaitKind::Nop)
    form.properties |= maskOf(Property::Waits);
}

std::string_view nameOf(Counter counter, const Hardware& hardware) {
  constexpr std::array<std::string_view, kCounterCount> kNames{
      "loadcnt",  "samplecnt", "bvhcnt", "dscnt",    "kmcnt",   "expcnt",
      "asynccnt", "tensorcnt", "xcnt",   "storecnt", "va_vdst", "vm_vsrc"};
  if (hardware.generation < 12 && counter != Counter::Exports)
    return counter == Counter::Loads ? "vmcnt" : "lgkmcnt";
  return kNames.at(static_cast<size_t>(counter));
}

llvm::SmallVector<std::string_view, 2> counterNamesOf(const Instruction& instruction,
                                                      const Hardware& hardware) {
  llvm::SmallVector<std::string_view, 2> names;
  // From gfx10 on, a store has a counter of its own. It guards no register, and so has no queue.
  const Opcode& opcode = instruction.opcode();
  if (hardware.generation >= 10 && opcode.unit == Unit::VectorMemory && opcode.stores &&
      (instruction.form->queues & ~maskOf(Queue::Lds)) == 0)
    names.emplace_back(hardware.generation >= 12 ? "storecnt" : "vscnt");
  for (Queues queues = instruction.form->allQueues; queues != 0; queues &= queues - 1)
    names.push_back(
        nameOf(counterOf(static_cast<Queue>(std::countr_zero(queues)), hardware), hardware));
  return names;
}

unsigned maximumOf(Counter counter, const Hardware& hardware) {
  switch (counter) {
  case Counter::Loads: return hardware.generation < 9 ? 15 : 63;
  case Counter::Lds: return hardware.generation < 10 ? 15 : 63;
  case Counter::Scalars: return 31;
  case Counter::ValuResults: return 15;
  case Counter::MemorySources:
  case Counter::Bvh:
  case Counter::Exports: return 7;
  default: return 63;
  }
}

Guards guardsOf(const Instruction& instruction, Queue queue) {
  Guards guards;
  if (queue >= Queue::PlainResults) {
    for (const Operand operand : instruction.writes())
      if (operand.registers.isVector())
        guards.push_back({operand.registers, operand.half});
    return guards;
  }
  if (isModeQueue(queue)) {
    const bool isTranslation = queue < Queue::LoadSources;
    for (const Operand operand : instruction.reads())
      if (isTranslation || operand.registers.isVector())
        guards.push_back({operand.registers, halfOf(instruction, operand), false});
    if (isTranslation && instruction.opcode().readsExec)
      guards.push_back({registersOf(Special::ExecLo), Half::None, false});
    return guards;
  }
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
  const bool areHalvesApart = !halvesOverlap(guard.half, halfOf(younger, operand));
  // The hardware orders VALU instructions among themselves in every mode. It also translates
  // addresses in order, so a vector load cannot return before the older ones are translated.
  if (queue >= Queue::PlainResults)
    return younger.form->modes.isExpert && !isValu(younger) && !areHalvesApart;
  if (queue >= Queue::LoadSources)
    return younger.form->modes.isExpert && operand.writes() && !areHalvesApart;
  if (isModeQueue(queue))
    return operand.writes() && !isTranslated(younger) && !areHalvesApart;
  if (areHalvesApart && keepsHalvesApart(younger, hardware))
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

unsigned limitOf(const Wait& wait, Queue queue, const Hardware& hardware) {
  const unsigned own = wait[counterOf(queue, hardware)];
  switch (queue) {
  case Queue::ScalarTranslations: return own == 0 || wait[Counter::Scalars] == 0 ? 0 : Wait::kAny;
  case Queue::LoadTranslations: return std::min(own, wait[Counter::Loads]);
  case Queue::StoreTranslations: return std::min(own, wait[Counter::Stores]);
  // An access that is done, or that can no longer be replayed, has read its sources.
  case Queue::LoadSources:
    return std::min({own, wait[Counter::Loads], wait[Counter::Samples], wait[Counter::Bvh],
                     wait[Counter::Async], wait[Counter::Translations]});
  case Queue::StoreSources:
    return std::min({own, wait[Counter::Stores], wait[Counter::Translations]});
  case Queue::LdsSources: return std::min(own, wait[Counter::Lds]);
  default: return own;
  }
}

bool waitsForResults(const Opcode& opcode, const Hardware& hardware) {
  const WaitKind kind = opcode.waitKind;
  return (kind != WaitKind::None && kind != WaitKind::Translations && kind != WaitKind::Stores &&
          kind <= WaitKind::Idle) ||
         (opcode.has(Trait::Interpolates) && hardware.generation >= 11);
}

std::optional<int> barrierOf(const Instruction& instruction) {
  if (instruction.opcode().has(Trait::WaitsAtBarrier))
    return instruction.opcode().has(Trait::SignalsBarrier)
               ? kWorkgroupBarrier
               : static_cast<std::int16_t>(instruction.immediate);
  const Source barrier = instruction.source(0);
  return barrier.isConstant ? std::optional<int>(static_cast<std::int16_t>(barrier.constant))
                            : std::nullopt;
}

bool completesSignal(const Instruction& older, const Instruction& younger) {
  return older.opcode().has(Trait::SignalsBarrier) && younger.opcode().has(Trait::WaitsAtBarrier) &&
         barrierOf(older) == barrierOf(younger);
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
  } else if (kind == WaitKind::Alu) {
    read(Counter::ValuResults, kVaVdst);
    read(Counter::MemorySources, kVmVsrc);
  } else if (kind <= WaitKind::Stores) {
    const auto counter = static_cast<Counter>(static_cast<unsigned>(kind) - 1);
    read(counter, maximumOf(counter, hardware));
  } else if (kind == WaitKind::Idle || (kind == WaitKind::Combined && hardware.generation >= 12)) {
    // The RDNA4 manual makes s_waitcnt another name for s_wait_idle.
    for (unsigned index = 0; index < kCounterCount; ++index)
      wait.tighten(static_cast<Counter>(index), 0);
  } else {
    for (const Counter counter : {Counter::Loads, Counter::Lds, Counter::Exports, Counter::Stores})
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
    if (counter >= Counter::ValuResults)
      instructions.push_back(formatted("s_wait_alu depctr_{}({})", name, wait[counter]));
    else if (hardware.generation >= 12)
      instructions.push_back(formatted("s_wait_{} {}", name, wait[counter]));
    else
      (instructions.empty() ? instructions.emplace_back("s_waitcnt") : instructions.back()) +=
          formatted(" {}({})", name, wait[counter]);
  }
  return instructions;
}

} // namespace gcnregs::isa
