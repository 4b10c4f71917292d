#pragma once

// The state of a workgroup on one path through a kernel. A copy of it can be taken up later.

#include "analysis/lds/timeline.h"
#include "analysis/lds/unused_reads.h"

namespace gcnregs::analysis {

struct Wave {
  enum class State : std::uint8_t { Running, AtBarrier, Ended, Stuck };

  explicit Wave(WaveRegisters registers) : registers(std::move(registers)) {}

  WaveRegisters registers;
  Timeline timeline = {};
  State state = State::Running;
  llvm::SmallVector<Visit, 32> path = {}; ///< The blocks that it has entered. It is in the last.
  unsigned nextStep = 0;                  ///< An index in the steps of that block.
  BlockList<std::uint8_t> visits = {};    ///< How often it has entered each block.
  unsigned clock = 0;                     ///< The instructions that it has run before its block.
  unsigned clockAtBarrier = 0;
  bool hasWorkedInTrip = false; ///< It has met a landmark since its last backward jump.
  /// The last read of LDS that the slice used, and its address, if the wave has not written since.
  std::tuple<const Instruction*, const LanePattern*, std::uint32_t> lastPoll = {};

  [[nodiscard]] BlockId block() const { return path.back().block; }
};

/// The outcome that a branch on unknown values was given, at one visit of its block.
struct Choice {
  BlockId block = 0;
  unsigned visit = 0;
  Term truth;
  bool isTaken = false;
};

struct Workgroup {
  std::vector<Wave> waves;
  std::vector<Choice> choices = {};
};

} // namespace gcnregs::analysis
