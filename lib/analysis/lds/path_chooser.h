#pragma once

// Chooses the paths of a run, so that few of them reach as much of the LDS code as they can.

#include "analysis/cfg/loops.h"
#include "analysis/lds/workgroup.h"

namespace gcnregs::analysis {

/// A conditional branch that a wave has come to.
struct Fork {
  BlockId next = 0;
  BlockId taken = 0;
  Term truth = {}; ///< 1 if the branch is taken.

  [[nodiscard]] BlockId side(bool isTaken) const { return isTaken ? taken : next; }
};

class PathChooser {
public:
  PathChooser(const LdsSlice& slice, Symbols& symbols, unsigned mostPaths);

  /// Notes that some wave has come to the end of a block.
  void see(BlockId id) {
    for (unsigned bit = slice.blocks[id].firstLandmark; bit < slice.blocks[id].endLandmark; ++bit)
      unseen.reset(bit);
  }

  /// Whether a branch that may leave a loop should be taken, if the loop is to make this many
  /// trips. The result is empty for other branches.
  [[nodiscard]] std::optional<bool> loopChoice(const Wave& wave, const Fork& fork,
                                               unsigned trips = 2) const;
  /// Whether a branch is taken whose truth is not in doubt. If nothing has decided that yet, the
  /// outcome is assumed. The result is empty if the path cannot go on.
  std::optional<bool> decide(Workgroup& workgroup, const Wave& wave, const Fork& fork);

  /// Makes the assumptions of the most promising path that is left. `workgroup` becomes the copy
  /// from which that path goes on, or empty if it starts at the launch. That needs `mayRestart`.
  /// Returns false if no path promises anything.
  bool takeUpAlternative(std::optional<Workgroup>& workgroup, bool mayRestart);

  Landmarks unseen;
  /// A measure of the time spent, in the steps of a run.
  std::int64_t work = 0;

private:
  /// A path on which a branch goes the other way.
  struct Alternative {
    Landmarks goal; ///< What this path can reach, and the one that was taken instead cannot.
    std::vector<Symbols::Fact> assumptions;
    Term truth;
    bool outcome = false;
    /// The workgroup at the branch. It is empty if earlier assumptions have to be given up.
    std::optional<Workgroup> workgroup = {};
  };

  std::optional<bool> choose(Workgroup& workgroup, const Wave& wave, const Fork& fork);
  bool isWorthTaking(const Wave& wave, const Fork& fork);
  void noteLoss(const Workgroup& workgroup, const Wave& wave, const Fork& fork, bool isTaken);
  bool reverseSettledTest();
  Alternative* addAlternative(const Landmarks& goal, Term truth, bool outcome);
  /// The unseen landmarks that the wave passes by if the branch has this outcome.
  Landmarks lostBy(const Wave& wave, const Fork& fork, bool isTaken);

  const LdsSlice& slice;
  const Loops& loops;
  Symbols& symbols;
  std::vector<Alternative> alternatives;
  unsigned pathsLeft;
  size_t reversedTests = 0; ///< How many of `Symbols::settledTests` have had their turn.
};

} // namespace gcnregs::analysis
