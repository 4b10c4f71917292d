#pragma once

// The LDS accesses of one wave that other accesses may still race with, and the waits and barriers
// that end them. An access lasts from its issue to the wait that retires it. It precedes an access
// of another wave if it was retired before a barrier's signal, and the other was issued after the
// wait at that barrier.

#include "analysis/lds/access_bytes.h"
#include "analysis/lds/race.h"

namespace gcnregs::analysis {

struct TimedAccess : RacingAccess {
  LdsBytes bytes;
  bool isAtomic = false;
  unsigned number = 0;  ///< How many operations had entered its queue, with itself.
  unsigned signals = 0; ///< How many barriers the wave had signalled.
  unsigned round = 0;   ///< How many barriers the wave had passed.
  unsigned clock = 0;   ///< The instructions that the wave has run since it passed the last.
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

  /// Counts an operation in the queues that it enters.
  void count(const SliceStep& step, const LdsSlice& slice);
  /// Records an access of the instruction that has just been counted. The caller fills in the
  /// bytes, the wave, and the place on the wave's path.
  TimedAccess& add(const LdsSlice::Access& access);
  void wait(const SliceStep& step, const LdsSlice& slice);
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
