#pragma once

// The LDS accesses of one wave that other accesses may still race with, and the waits and barriers
// that end them. An access lasts from its issue to the wait that retires it. It precedes an access
// of another wave if it was retired before a barrier's signal, and the other was issued after the
// wait at that barrier.

#include "analysis/lanes/lane_values.h"
#include "analysis/lds/race.h"

namespace gcnregs::analysis {

/// The bytes that the lanes of a wave touch with one instruction, at one of its offsets.
struct LdsBytes {
  const LanePattern* pattern = nullptr; ///< Never null.
  std::uint32_t offset = 0;
  std::uint32_t width = 0; ///< The bytes of each lane.
  LaneMask lanes = 0;
  std::uint32_t low = 0; ///< All bytes lie from `low` up to, but not including, `high`.
  std::uint32_t high = 0;

  [[nodiscard]] std::uint32_t addressOf(unsigned lane) const {
    return pattern->words[lane] + offset;
  }
};

struct TimedAccess : RacingAccess {
  LdsBytes bytes;
  bool isAtomic = false;
  unsigned number = 0;    ///< How many operations had entered its queue, with itself.
  unsigned signals = 0;   ///< How many barriers the wave had signalled.
  unsigned round = 0;     ///< How many barriers the wave had passed.
  unsigned clock = 0;     ///< The instructions that the wave has run since it passed the last.
  unsigned backJumps = 0; ///< The backward jumps that it has taken since then.
};

class Timeline {
public:
  /// The state of the wave's counters at an instruction.
  struct Moment {
    struct Queue {
      unsigned issued = 0;
      unsigned retired = 0;
      /// The wait that a fix would best tighten, and what `issued` was there.
      const isa::Instruction* wait = nullptr;
      unsigned issuedAtWait = 0;
    };

    const isa::Instruction* instruction = nullptr;
    std::array<Queue, static_cast<size_t>(isa::Queue::AsyncStores) + 1> queues = {};

    [[nodiscard]] bool isRetired(const TimedAccess& access) const {
      return access.number <= queues[static_cast<size_t>(access.queue)].retired;
    }
    /// The wait that the access lacks, if it has to be done by this moment.
    [[nodiscard]] MissingWait waitFor(const TimedAccess& access) const;
  };

  /// Counts an operation in those of the `watched` queues that it enters.
  void count(const isa::Instruction& instruction, isa::Queues watched, const Hardware& hardware);
  /// Records an access of the instruction that has just been counted.
  const TimedAccess& add(TimedAccess access);
  void wait(const isa::Instruction& instruction, isa::Queues watched, const Hardware& hardware);
  void retireAll();
  void signal(const isa::Instruction& instruction);
  /// Lets the wave past the barrier that it has signalled, and drops the accesses that precede it.
  void passBarrier();

  [[nodiscard]] bool isInsideBarrier() const { return signals != round; }

  /// The accesses of `ds_*` instructions, and those of copies between memory and LDS.
  std::vector<TimedAccess> direct;
  std::vector<TimedAccess> copies;
  Moment now;
  Moment passedSignal; ///< The signal of the last barrier that the wave has passed.
  unsigned round = 0;

private:
  Moment lastSignal;
  unsigned signals = 0;
  /// The queues whose last wait names their counter, with no access or barrier after that wait.
  isa::Queues freshWaits = 0;
};

} // namespace gcnregs::analysis
