#pragma once

// The counters of memory operations in flight, and the instructions that wait for them.

#include "gcnregs/device/processor.h"
#include "isa/instruction.h"

#include <llvm/ADT/SmallVector.h>

#include <optional>
#include <string>

namespace gcnregs::isa {

/// A hardware counter of operations in flight. Before gfx12, `Loads` is vmcnt and `Lds` is lgkmcnt,
/// which also counts scalar loads. The last four counters guard registers only under the modes of
/// gfx12.
enum class Counter : std::uint8_t {
  Loads,
  Samples,
  Bvh,
  Lds,
  Scalars,
  Exports,
  Async,
  Tensors,
  Translations, ///< xcnt, for the memory operations whose addresses are not yet translated.
  Stores,
  ValuResults,   ///< va_vdst, for the VALU instructions that have not yet written their VGPRs.
  MemorySources, ///< vm_vsrc, for the memory operations that have not yet read their VGPRs.
};
constexpr unsigned kCounterCount = 12;

/// Operations of one queue finish in the order in which they were issued, except for the two scalar
/// queues. Several queues may share one counter.
enum class Queue : std::uint8_t {
  Loads,
  Samples,
  Bvh,
  Lds,
  Scalars,
  Exports,
  Async,
  Tensors,
  Gds,
  AsyncStores,
  // In replay mode, an operation stays in one of these until its address has been translated.
  LoadTranslations,
  StoreTranslations,
  ScalarTranslations,
  // In expert mode, an operation stays in one of these until it has read its VGPRs.
  LoadSources,
  StoreSources,
  LdsSources,
  // In expert mode, a VALU instruction stays in the queue of its pipeline until it has written its
  // VGPRs.
  PlainResults,
  DoubleResults,
  TranscendentalResults,
  MatrixResults,
};
constexpr unsigned kQueueCount = 20;

using Queues = std::uint32_t; ///< A bit for each `Queue`.

constexpr Queues maskOf(Queue queue) { return 1U << static_cast<unsigned>(queue); }

/// Whether instructions enter the queue only under one of the `WaveModes`.
constexpr bool isModeQueue(Queue queue) { return queue >= Queue::LoadTranslations; }

/// The queues that count an instruction until it has completed, in any mode.
std::uint16_t queuesOf(const Instruction& instruction, const Hardware& hardware);

/// Adds to a form the queues that it enters, and the waits that it makes, because of its modes.
void describeModeQueues(Form& form);

/// The queues in which the instruction is certain to finish after all older operations.
inline Queues orderedQueuesOf(const Instruction& instruction, const Hardware& hardware) {
  Queues queues =
      instruction.form->allQueues & ~maskOf(Queue::Scalars) & ~maskOf(Queue::ScalarTranslations);
  // Before gfx10, a FLAT operation leaves early the counter of the memory that it does not reach
  // (MI300 ISA manual, 10.2.2). On gfx7 and gfx8, FLAT is also the ordinary way to global memory.
  if (hardware.generation < 10 && instruction.opcode().space == Space::Flat)
    return queues & ~maskOf(Queue::Lds) & ~(hardware.generation == 9 ? maskOf(Queue::Loads) : 0);
  // Loads and stores are translated, and read their sources, in one order. They have separate
  // queues only because different waits imply that they have done so.
  for (const Queues both : {maskOf(Queue::LoadTranslations) | maskOf(Queue::StoreTranslations),
                            maskOf(Queue::LoadSources) | maskOf(Queue::StoreSources)})
    queues |= (queues & both) != 0 ? both : 0;
  return queues;
}

/// By how much an instruction raises the counter of a queue that it is ordered in. A scaled WMMA
/// counts twice (https://github.com/llvm/llvm-project/pull/196353).
inline unsigned stepsOf(const Instruction& instruction) {
  return instruction.opcode().has(Trait::IsScaled) ? 2 : 1;
}

inline Counter counterOf(Queue queue, const Hardware& hardware) {
  if (queue >= Queue::PlainResults)
    return Counter::ValuResults;
  if (queue >= Queue::LoadSources)
    return Counter::MemorySources;
  if (queue >= Queue::LoadTranslations)
    return Counter::Translations;
  if (queue == Queue::AsyncStores)
    return Counter::Async;
  return queue == Queue::Gds || (queue == Queue::Scalars && hardware.generation < 12)
             ? Counter::Lds
             : static_cast<Counter>(queue);
}

/// The counter's name in the assembly of this hardware, such as "vmcnt" or "loadcnt".
std::string_view nameOf(Counter counter, const Hardware& hardware);

/// The names of the counters that count an instruction until it is done. A name may repeat.
llvm::SmallVector<std::string_view, 2> counterNamesOf(const Instruction& instruction,
                                                      const Hardware& hardware);

/// The counter's highest value; a wait for this value has no effect. A full counter stalls issue,
/// so an operation has finished once this many younger operations have entered its queue.
unsigned maximumOf(Counter counter, const Hardware& hardware);

/// Registers that an operation in flight may still write or, if `isWritten` is false, may still
/// read.
struct Guard {
  Registers registers;
  Half half = Half::None;
  bool isWritten = true;
};

using Guards = llvm::SmallVector<Guard, 4>;

/// The registers that an instruction may still write or read while it is in flight in `queue`.
Guards guardsOf(const Instruction& instruction, Queue queue);

/// Whether `younger` must wait for `older` before accessing `operand`. `guard` holds the registers
/// that `older` keeps busy while it is in flight in `queue`.
bool conflicts(const Instruction& older, Queue queue, const Guard& guard,
               const Instruction& younger, const Operand& operand, const Hardware& hardware);

/// The condition of a wait: for each counter, how many operations may still be in flight
/// afterwards. `kAny` means that the counter is not waited for.
class Wait {
public:
  static constexpr std::uint8_t kAny = 0xff;

  Wait() { counts.fill(kAny); }
  Wait(Counter counter, unsigned count) : Wait() { tighten(counter, count); }

  [[nodiscard]] unsigned operator[](Counter counter) const {
    return counts[static_cast<size_t>(counter)];
  }
  void tighten(Counter counter, unsigned count) {
    counts[static_cast<size_t>(counter)] = std::min((*this)[counter], count);
  }
  void tighten(const Wait& other);
  /// The counters that this wait puts a limit on.
  [[nodiscard]] llvm::SmallVector<Counter, 3> counters() const;
  bool operator==(const Wait&) const = default;

private:
  std::array<std::uint8_t, kCounterCount> counts;
};

/// How many operations of a queue may still be in flight after a wait. An operation that has
/// completed has also been translated and has read its sources, so several counters may bound one
/// queue.
unsigned limitOf(const Wait& wait, Queue queue, const Hardware& hardware);

/// Whether the opcode waits on a counter that guards the results of memory operations.
bool waitsForResults(const Opcode& opcode, const Hardware& hardware);

// The numbers by which gfx12 names the barriers of the whole workgroup and of the whole cluster
// (`AMDGPU::Barrier::Type` in LLVM's SIDefines.h). `s_barrier` is always the workgroup's.
constexpr int kWorkgroupBarrier = -1;
constexpr int kClusterBarrier = -3;

/// The barrier that an instruction signals or waits at. It is empty if M0 holds the number.
std::optional<int> barrierOf(const Instruction& instruction);

/// Whether `younger` is the `s_barrier_wait` that delivers the SCC of `older`, an
/// `s_barrier_signal_isfirst` on the same barrier (`tryClearSCCWriteEvent` in
/// SIInsertWaitcnts.cpp).
bool completesSignal(const Instruction& older, const Instruction& younger);

/// What an instruction with `Property::Waits` waits for.
Wait waitOf(const Instruction& instruction, const Hardware& hardware);

/// Whether the immediate of a wait instruction of this kind has a field for `counter`.
bool hasField(WaitKind kind, Counter counter, const Hardware& hardware);

/// Returns the immediate of a wait instruction with each counter's field lowered to the count in
/// `wait`. Fields that are already low enough are kept.
std::uint16_t tightened(WaitKind kind, std::uint16_t immediate, const Wait& wait,
                        const Hardware& hardware);

/// The assembly instructions that perform `wait`, such as "s_waitcnt vmcnt(1) lgkmcnt(0)" or
/// "s_wait_loadcnt 1". The two counters of expert mode are fields of `s_wait_alu`.
llvm::SmallVector<std::string, 2> spell(const Wait& wait, const Hardware& hardware);

} // namespace gcnregs::isa
