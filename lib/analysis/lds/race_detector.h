#pragma once

// Compares the bytes of accesses that nothing orders.

#include "analysis/lds/timeline.h"

#include <llvm/ADT/DenseSet.h>

namespace gcnregs::analysis {

class RaceDetector {
public:
  /// Compares a wave's newest access with those of its own that are in flight in other queues.
  void checkOwn(const Timeline& wave, const TimedAccess& access);
  /// Compares the accesses of different waves, once each wave has reached a barrier or has stopped.
  void checkRound(std::span<const Timeline* const> waves);

  /// The races that were found since the last call. A pair of instructions comes up only once,
  /// unless it needs a stricter wait the next time.
  std::vector<Race> takeRaces() { return std::exchange(races, {}); }
  /// Lets the instructions of a race that turned out to be harmless come up again.
  void dismiss(const Race& race);

  /// A measure of the time spent, in the steps of a run.
  std::int64_t work = 0;

private:
  void findSuspects(std::span<const Timeline* const> waves);
  void findPartners(const TimedAccess& suspect, LaneMask hits,
                    std::span<const Timeline* const> waves);
  /// Records the race of two accesses if some lane of `lanes` in `probe` meets the other access.
  /// `probe` is one of the two. Returns whether they race.
  bool record(const TimedAccess& first, const TimedAccess& second, std::optional<MissingWait> wait,
              const TimedAccess& probe, LaneMask lanes);

  using Key = std::tuple<const isa::Instruction*, const isa::Instruction*, const isa::Instruction*>;
  static Key keyOf(const Race& race);

  std::vector<Race> races;
  llvm::DenseMap<Key, unsigned> counts; ///< The lowest count that each known race needs.
  /// The instructions for which a race without a barrier is known.
  llvm::DenseSet<const isa::Instruction*> unordered;
  /// The writes of each wave's two lists, in their order, and where each list ends among them.
  llvm::SmallVector<const TimedAccess*, 64> writes;
  llvm::SmallVector<size_t, 32> listEnds;
  llvm::SmallVector<const TimedAccess*, 64> suspects;
  /// The marks of the waves that write each chunk of LDS, and each byte.
  llvm::SmallVector<std::uint8_t, 256> chunkMarks;
  std::vector<std::uint8_t> byteMarks;
  std::vector<std::uint8_t> suspectMarks; ///< The same for the bytes of one suspect alone.
};

} // namespace gcnregs::analysis
