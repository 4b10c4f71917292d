#pragma once

// The slice of a kernel that decides which bytes of LDS it touches, and in which order: its LDS
// accesses, barriers and waits, the branches that decide whether those run, and all that feeds the
// addresses, the branches and EXEC. Most of a kernel computes data, so a run of the slice alone is
// many times shorter.

#include "analysis/cfg/control_dependence.h"
#include "analysis/cfg/edges.h"
#include "isa/lds_access.h"

#include <bitset>

namespace gcnregs::analysis {

/// A set of a function's LDS accesses and barriers, which are the landmarks that a run tries to
/// reach. In a function that has very many, neighbours share a bit.
using Landmarks = std::bitset<256>;

/// What the slice goes on to use of an instruction's results.
struct UsedResults {
  std::uint16_t words = 0;   ///< A bit for each of the first registers of the first result.
  std::uint8_t operands = 0; ///< A bit for each of the written operands.
  /// Whether the slice may also use the old values of a VGPR, in the lanes that are off.
  bool keepsOtherLanes : 1 = false;
  /// The instruction turns on all lanes of the launch again, so its sources do not matter.
  bool resetsExec : 1 = false;
};

/// How the interpreter computes the results of an instruction.
enum class Evaluation : std::uint8_t {
  /// The values that the instruction reads tell nothing of its results. This holds for instructions
  /// that move data between lanes, and for loads from private memory.
  Opaque,
  Load,
  ReadLane,
  WriteLane,
  ScalarFormula,
  VectorFormula,
  TruthTable,
  Dual,
  Unmodelled, ///< The results are unknown, but equal inputs give equal results.
};

/// An instruction of the slice.
struct SliceStep {
  /// What the instruction is to a run, besides computing its results.
  enum class Kind : std::uint8_t {
    Other,
    Access,
    Wait,
    Barrier,
    Obstacle, ///< What the instruction does is not known, so no run can go past it.
    StartsIndexing,
    EndsIndexing,
  };

  const Instruction* instruction = nullptr;
  UsedResults used;
  Kind kind = Kind::Other;
  Evaluation evaluation = Evaluation::Opaque;
  std::uint16_t queues = 0; ///< Those of the watched queues in which it keeps its order.
  unsigned index = 0;       ///< Its index in `LdsSlice::accesses` or in `LdsSlice::waits`.
};

/// A queue that counts some access to LDS.
struct WatchedQueue {
  isa::Queue name;
  unsigned capacity; ///< An operation has finished once this many have come after it.
};

/// What a wait does to the watched queues.
struct QueueWait {
  isa::Queues named = 0;    ///< The queues that it waits for.
  isa::Queues nameable = 0; ///< Those for which its encoding has a field.
  /// How many operations of each named queue it leaves in flight.
  std::array<std::uint8_t, static_cast<size_t>(isa::Queue::AsyncStores) + 1> counts = {};
};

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
    bool isInSlice = false;
    bool isInLandmarkLoop = false; ///< The innermost loop around the block has a landmark.
    /// Whether the branch that ends the block decides if some step runs. If it does not, a run can
    /// go straight on to the block's join.
    bool isBranchInSlice = false;
    Exits exits; ///< It is set when the steps of the block are collected.
  };

  explicit LdsSlice(const Function& function);

  /// The steps of a block, in order. They are collected when they are first asked for.
  std::span<const SliceStep> stepsOf(BlockId id) {
    return stepsOfBlocks[id].data() != nullptr ? stepsOfBlocks[id] : collectSteps(id);
  }
  /// The index of an LDS instruction in `accesses`.
  [[nodiscard]] unsigned indexOf(const Instruction& instruction) const {
    return indices[function.indexOf(instruction)];
  }

  const Function& function;
  const ControlDependence control{function};
  std::vector<Access> accesses; ///< In the order of the text.
  std::vector<QueueWait> waits;
  std::vector<BlockFacts> blocks;
  RegisterSet registers; ///< All registers whose values the slice uses.
  llvm::SmallVector<WatchedQueue, 4> watched;

private:
  template <typename Set>
  struct Domain;

  void findLandmarks();
  template <typename Set>
  void solve();
  [[nodiscard]] QueueWait queueWaitOf(const Instruction& instruction) const;
  [[nodiscard]] SliceStep::Kind kindOf(const Instruction& instruction, BlockId id) const;
  [[nodiscard]] std::uint16_t queuesOf(const Instruction& instruction, BlockId id) const;
  std::span<const SliceStep> collectSteps(BlockId id);

  isa::Queues queues = 0; ///< The queues of `watched`.
  /// No LDS access can be in flight in the blocks before this one, so their waits do not matter.
  BlockId firstWatchedBlock = 0;

  std::vector<UsedResults> uses; ///< These two have an entry for each instruction.
  std::vector<unsigned> indices;
  std::vector<SliceStep> steps; ///< It has room for all instructions, so the steps never move.
  std::vector<std::span<const SliceStep>> stepsOfBlocks;
};

} // namespace gcnregs::analysis
