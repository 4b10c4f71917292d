#pragma once

// The slice of a kernel that decides which bytes of LDS it touches, and in which order: its LDS
// accesses, barriers and waits, and all that feeds their addresses, the branches and EXEC. Most of
// a kernel computes data, so a run of the slice alone is many times shorter.

#include "analysis/dataflow/exec_state.h"
#include "isa/lds_access.h"

#include <bitset>

namespace gcnregs::analysis {

/// A set of a function's LDS accesses and barriers, which are the landmarks that a run tries to
/// reach. In a function that has very many, neighbours share a bit.
using Landmarks = std::bitset<256>;

/// An instruction of the slice.
struct SliceStep {
  const Instruction* instruction = nullptr;
  /// A bit for each of the instruction's written operands whose value the slice goes on to use.
  std::uint8_t results = 0;
  /// For an LDS access, its index in `LdsSlice::accesses`.
  unsigned access = 0;
};

/// Whether the values that an instruction reads tell anything of its result. They do not for
/// instructions that move data between lanes, nor for loads from private memory.
bool dependsOnlyOnOwnLane(const Instruction& instruction);

/// Get the slice with `Function::cached`.
class LdsSlice {
public:
  struct Access : isa::LdsAccess {
    const Instruction* instruction = nullptr;
  };

  struct BlockFacts {
    Landmarks ahead; ///< Those that a path can reach from the start of the block.
    /// The range of the block's own landmarks, as the first bit and one past the last.
    std::uint16_t firstLandmark = 0;
    std::uint16_t endLandmark = 0;
  };

  explicit LdsSlice(const Function& function);

  /// The steps of a block, in order. They are collected when they are first asked for.
  std::span<const SliceStep> stepsOf(BlockId id);
  /// The index of an LDS instruction in `accesses`.
  [[nodiscard]] unsigned indexOf(const Instruction& instruction) const;
  /// Whether lanes that are off may hold a value which the slice uses after this write of a VGPR.
  [[nodiscard]] bool keepsOtherLanes(const Instruction& instruction) const;

  const Function& function;
  std::vector<Access> accesses; ///< In the order of the text.
  std::vector<BlockFacts> blocks;
  RegisterSet registers;  ///< All registers whose values the slice uses.
  isa::Queues queues = 0; ///< The queues that count some access.

private:
  struct Domain;

  const ExecStates& execStates = function.summarized<ExecStates>();
  std::vector<std::uint8_t> results; ///< `SliceStep::results` for each instruction.

  std::vector<std::optional<std::vector<SliceStep>>> steps;
};

} // namespace gcnregs::analysis
