// A quick first check for missing waits, by forward data flow. The state lists the memory
// operations in flight, each with the registers that it guards and its age in its queue. Where
// paths meet, an operation keeps its lower age. An operation whose registers are touched too early
// is only a suspect, since the path may be impossible; `WaitPathSearch` decides about it.

#include "analysis/timing/in_flight.h"

#include "analysis/dataflow/register_use.h"
#include "analysis/dataflow/solver.h"
#include "isa/register_set.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>

namespace gcnregs::analysis {
namespace {

using isa::Property;
using isa::Queue;

/// The most entries that one state holds. An operation for which there is no room becomes a
/// suspect, which leaves the decision about it to `WaitPathSearch`.
constexpr size_t kMostFollowed = 256;

/// An operation in flight, with one range of the registers that it guards, which other instructions
/// must not touch too early.
struct Entry {
  unsigned index = 0;
  /// The value of `InFlight::issued` for the operation's queue, just after the operation was
  /// issued.
  std::uint16_t stamp = 0;
  isa::Guard guard = {};
  Queue queue = Queue::Loads;
  bool isNew = true; ///< No visit of the block has followed the entry at this age.

  [[nodiscard]] bool isSameAs(const Entry& other) const {
    return index == other.index && guard.registers == other.guard.registers && queue == other.queue;
  }
};

struct InFlight {
  llvm::SmallVector<Entry, 10> entries = {};
  std::array<std::uint16_t, isa::kQueueCount> issued = {};

  [[nodiscard]] std::uint16_t ageOf(const Entry& entry) const {
    return issued[static_cast<size_t>(entry.queue)] - entry.stamp;
  }
};

/// The combined effect of the waits with which a function starts, cached for each function. A
/// compiled function starts by waiting for everything.
struct WaitAtEntry : isa::Wait {
  explicit WaitAtEntry(const Function& function) {
    if (function.entries.empty())
      return;
    for (const Instruction& instruction :
         function.instructionsOf(function.blocks[function.entries.front()])) {
      if (instruction.is(Property::Waits))
        tighten(waitOf(instruction, *function.hardware));
      else if (instruction.form->operandCount != 0)
        break;
    }
  }
};

class InFlightDomain {
public:
  using State = InFlight;
  static constexpr Direction kDirection = Direction::Forward;

  /// With `keepsAll`, the domain follows every operation, even one that guards no register, and
  /// does not look for suspects.
  InFlightDomain(const Function& function, bool keepsAll)
      : function(function), hardware(*function.hardware), keepsAll(keepsAll) {
    for (unsigned queue = 0; queue < isa::kQueueCount; ++queue)
      maximums.at(queue) = maximumOf(counterOf(static_cast<Queue>(queue), hardware), hardware);
  }

  bool join(InFlight& state, const InFlight& other) {
    bool hasChanged = false;
    // The two lists tend to be in the same order, so the entry after the previous match is tried
    // first.
    size_t next = 0;
    for (const Entry& entry : other.entries) {
      const std::uint16_t age = other.ageOf(entry);
      if (age >= maximums[static_cast<size_t>(entry.queue)])
        continue;
      auto isSame = [&](const Entry& own) { return own.isSameAs(entry); };
      Entry* known = next < state.entries.size() && isSame(state.entries[next])
                         ? &state.entries[next]
                         : llvm::find_if(state.entries, isSame);
      next = known - state.entries.begin() + 1;
      if (known == state.entries.end()) {
        if (state.entries.size() >= kMostFollowed) {
          suspects.push_back({&function.instructions[entry.index], entry.queue});
          continue;
        }
        known = &state.entries.emplace_back(entry);
      } else if (age >= state.ageOf(*known)) {
        continue;
      }
      known->stamp = state.issued[static_cast<size_t>(entry.queue)] - age;
      known->isNew = true;
      hasChanged = true;
    }
    return hasChanged;
  }

  /// Each operation is followed on its own, so a later visit of a block leaves out the operations
  /// that an earlier visit has followed.
  static InFlight newsIn(InFlight& stored) {
    InFlight news{.issued = stored.issued};
    for (Entry& entry : stored.entries)
      if (entry.isNew) {
        news.entries.push_back(entry);
        entry.isNew = false;
      }
    return news;
  }

  void enterBlock(const InFlight& state, BlockId id) {
    addsOperations = keepsAll || !visited[id];
    visited.set(id);
    if (!std::exchange(isGuardedEmpty, true))
      guarded = {};
    mayOverlap = false;
    for (const Entry& entry : state.entries)
      guard(entry);
  }

  void transfer(InFlight& state, const Instruction& instruction) {
    const isa::Form& form = *instruction.form;
    if (!state.entries.empty()) {
      if ((form.properties & (maskOf(Property::Waits) | maskOf(Property::NotUnderstood))) != 0)
        wait(state, instruction);
      if (namesAnyOf(instruction, guarded))
        touch(state, instruction);
    }
    if ((form.allQueues | form.drainedQueues) != 0)
      issue(state, instruction);
  }

  void knownCall(InFlight& state, const Instruction&, const Function& callee) {
    if (!state.entries.empty())
      retire(state, callee.cached<WaitAtEntry>());
    if (state.entries.empty())
      return;
    const auto& use = callee.summarized<RegisterUse>();
    suspectIf(state, [&](const Entry& entry) {
      return use.inputs.overlaps(entry.guard.registers) ||
             use.written.overlaps(entry.guard.registers);
    });
  }
  static void unknownCall(InFlight& state, const Instruction&) { state.entries.clear(); }
  static void unknownJump(InFlight&) {}
  void returns(InFlight& state) {
    suspectIf(state, [](const Entry&) { return true; });
  }

  std::vector<QueuedOperation> suspects;

private:
  [[gnu::always_inline]] void guard(const Entry& entry) {
    if (keepsAll)
      return;
    mayOverlap |= guarded.overlaps(entry.guard.registers);
    guarded.insert(entry.guard.registers);
    isGuardedEmpty = false;
  }

  void dropIf(InFlight& state, auto isDropped) {
    const size_t before = state.entries.size();
    llvm::erase_if(state.entries, [&](const Entry& entry) {
      if (!isDropped(entry))
        return false;
      if (!keepsAll)
        guarded.erase(entry.guard.registers);
      return true;
    });
    if (state.entries.size() != before && std::exchange(mayOverlap, false)) {
      for (const Entry& entry : state.entries)
        guarded.erase(entry.guard.registers);
      for (const Entry& entry : state.entries)
        guard(entry);
    }
  }

  void suspectIf(InFlight& state, auto isSuspect) {
    dropIf(state, [&](const Entry& entry) {
      if (keepsAll || !isSuspect(entry))
        return false;
      if (state.ageOf(entry) < maximums[static_cast<size_t>(entry.queue)])
        suspects.push_back({&function.instructions[entry.index], entry.queue});
      return true;
    });
  }

  void retire(InFlight& state, const isa::Wait& wait) {
    std::array<unsigned, isa::kQueueCount> limits = maximums;
    for (isa::Queues rest = enteredQueues; rest != 0; rest &= rest - 1) {
      const int queue = std::countr_zero(rest);
      limits[queue] = std::min(limits[queue], limitOf(wait, static_cast<Queue>(queue), hardware));
    }
    dropIf(state, [&](const Entry& entry) {
      return state.ageOf(entry) >= limits[static_cast<size_t>(entry.queue)];
    });
  }

  [[gnu::noinline]] void wait(InFlight& state, const Instruction& instruction) {
    if (instruction.isUnderstood())
      retire(state, waitOf(instruction, hardware));
    else
      dropIf(state, [](const Entry&) { return true; });
  }

  [[gnu::noinline]] void touch(InFlight& state, const Instruction& instruction) {
    for (const isa::Operand operand : instruction.operands())
      if (guarded.overlaps(operand.registers))
        suspectIf(state, [&](const Entry& entry) {
          return entry.guard.registers.overlaps(operand.registers) &&
                 conflicts(function.instructions[entry.index], entry.queue, entry.guard,
                           instruction, operand, hardware);
        });
  }

  [[gnu::noinline]] void issue(InFlight& state, const Instruction& instruction) {
    const isa::Form& form = *instruction.form;
    // Under the modes nearly every instruction enters a queue, so the finished ones are dropped at
    // once. Their registers stay in `guarded`, since taking them out would cost more than it saves.
    if (form.allQueues != form.queues || form.drainedQueues != 0)
      llvm::erase_if(state.entries, [&](const Entry& entry) {
        return (form.drainedQueues & maskOf(entry.queue)) != 0 ||
               state.ageOf(entry) >= maximums[static_cast<size_t>(entry.queue)];
      });
    if (state.entries.size() >= kMostFollowed) {
      retire(state, {});
      // The other queues are bounded by their counters, so only scalar loads can fill the state.
      // The oldest entries then become suspects, to make room.
      const size_t excess =
          state.entries.size() - std::min(state.entries.size(), 3 * kMostFollowed / 4);
      for (const Entry& entry : llvm::ArrayRef(state.entries).take_front(excess))
        suspects.push_back({&function.instructions[entry.index], entry.queue});
      size_t seen = 0;
      dropIf(state, [&](const Entry&) { return seen++ < excess; });
    }
    enteredQueues |= form.allQueues;
    for (isa::Queues rest = orderedQueuesOf(instruction, hardware); rest != 0; rest &= rest - 1)
      state.issued[std::countr_zero(rest)] += stepsOf(instruction);
    if (!addsOperations)
      return;
    for (isa::Queues rest = keepsAll ? form.queues : form.allQueues; rest != 0; rest &= rest - 1) {
      const int number = std::countr_zero(rest);
      const auto queue = static_cast<Queue>(number);
      auto add = [&]() -> Entry& {
        Entry& entry = state.entries.emplace_back();
        entry.index = function.indexOf(instruction);
        entry.stamp = state.issued[number];
        entry.queue = queue;
        return entry;
      };
      if (!needsWait({&instruction, queue}, hardware))
        continue;
      if (keepsAll) {
        add();
        continue;
      }
      for (const isa::Guard& held : guardsOf(instruction, queue)) {
        Entry& entry = add();
        entry.guard = held;
        guard(entry);
      }
    }
  }

  const Function& function;
  const Hardware& hardware;
  const bool keepsAll;

  std::array<unsigned, isa::kQueueCount> maximums{};
  RegisterSet guarded; ///< At least the registers that the entries of the current state guard.
  isa::Queues enteredQueues = 0; ///< The queues that any operation so far has entered.
  llvm::BitVector visited = llvm::BitVector(function.blocks.size());
  /// False if an earlier visit has followed the block's own operations.
  bool addsOperations = true;
  bool isGuardedEmpty = true;
  bool mayOverlap = false; ///< Two entries may guard one register.
};

} // namespace

std::vector<QueuedOperation> findSuspects(const Function& function) {
  InFlightDomain domain(function, false);
  Solver solver(function, domain);
  solver.start({}, {});
  solver.solve();
  std::ranges::sort(domain.suspects);
  domain.suspects.erase(llvm::unique(domain.suspects), domain.suspects.end());
  return std::move(domain.suspects);
}

void forEachInFlight(
    const Function& function, llvm::function_ref<bool(const Instruction&)> isWanted,
    llvm::function_ref<void(const Instruction&, std::span<const AgedOperation>)> visit) {
  const Hardware& hardware = *function.hardware;
  InFlightDomain domain(function, true);
  Solver solver(function, domain);
  solver.start({}, {});
  solver.solve();
  solver.replay([&](const Instruction& instruction, const InFlight& state) {
    if (!isWanted(instruction))
      return;
    const isa::Wait wait =
        instruction.is(Property::Waits) ? waitOf(instruction, hardware) : isa::Wait();
    // In a loop, an operation may be in flight from two iterations. Joining into an empty state
    // leaves one entry for it.
    InFlight distinct;
    domain.join(distinct, state);
    std::vector<AgedOperation> operations;
    for (const Entry& entry : distinct.entries)
      operations.push_back({{&function.instructions[entry.index], entry.queue},
                            distinct.ageOf(entry),
                            hasFinished(entry.queue, distinct.ageOf(entry), wait, hardware)});
    visit(instruction, operations);
  });
}

} // namespace gcnregs::analysis
