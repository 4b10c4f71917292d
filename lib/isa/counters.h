#pragma once

// The counters of memory operations in flight, and the instructions that wait for them.

#include "gcnregs/device/processor.h"
#include "isa/instruction.h"

#include <llvm/ADT/SmallVector.h>

#include <optional>
#include <string>

namespace gcnregs::isa {

/// A hardware counter of operations in flight. Before gfx12, `Loads` is vmcnt and `Lds` is lgkmcnt,
/// which also counts scalar loads. The store counter is left out, since it guards no register.
enum class Counter : std::uint8_t { Loads, Samples, Bvh, Lds, Scalars, Exports, Async, Tensors };
constexpr unsigned kCounterCount = 8;

/// Operations of one queue finish in the order in which they were issued, except for `Scalars`.
enum class Queue : std::uint8_t { Loads, Samples, Bvh, Lds, Scalars, Exports, Async, Tensors, Gds };
constexpr unsigned kQueueCount = 9;

constexpr std::uint16_t maskOf(Queue queue) { return 1U << static_cast<unsigned>(queue); }

/// The queues that an instruction enters, as a mask with one bit for each `Queue`.
std::uint16_t queuesOf(const Instruction& instruction, const Hardware& hardware);

/// The mask of the queues in which the instruction is certain to finish after all older operations.
inline std::uint16_t orderedQueuesOf(const Instruction& instruction, const Hardware& hardware) {
  // Before gfx10, a FLAT operation that turns out not to reach LDS leaves lgkmcnt early.
  const bool leavesEarly = hardware.generation < 10 && instruction.opcode().space == Space::Flat;
  return instruction.form->queues & ~maskOf(Queue::Scalars) &
         ~(leavesEarly ? maskOf(Queue::Lds) : 0);
}

inline Counter counterOf(Queue queue, const Hardware& hardware) {
  return queue == Queue::Gds || (queue == Queue::Scalars && hardware.generation < 12)
             ? Counter::Lds
             : static_cast<Counter>(queue);
}

/// The counter's name in the assembly of this hardware, such as "vmcnt" or "loadcnt".
std::string_view nameOf(Counter counter, const Hardware& hardware);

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

using Guards = llvm::SmallVector<Guard, 2>;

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

bool waitsForCounters(const Opcode& opcode, const Hardware& hardware);

/// What an instruction with `Property::Waits` waits for.
Wait waitOf(const Instruction& instruction, const Hardware& hardware);

/// Whether the immediate of a wait instruction of this kind has a field for `counter`.
bool hasField(WaitKind kind, Counter counter, const Hardware& hardware);

/// Returns the immediate of a wait instruction with each counter's field lowered to the count in
/// `wait`. Fields that are already low enough are kept.
std::uint16_t tightened(WaitKind kind, std::uint16_t immediate, const Wait& wait,
                        const Hardware& hardware);

/// The assembly instructions that perform `wait`, such as "s_waitcnt vmcnt(1) lgkmcnt(0)" or
/// "s_wait_loadcnt 1".
llvm::SmallVector<std::string, 2> spell(const Wait& wait, const Hardware& hardware);

} // namespace gcnregs::isa
