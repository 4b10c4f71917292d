#pragma once

// Questions about the edges of a function's control-flow graph: predecessors, reachability, and the
// code that a conditional branch chooses from.

#include "analysis/cfg/function.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/STLFunctionalExtras.h>

namespace gcnregs::analysis {

enum class Direction : std::uint8_t { Forward, Backward };

/// For each block, the blocks that have an edge to it. Get the table with `Function::cached`.
struct Predecessors : std::vector<llvm::SmallVector<BlockId, 4>> {
  explicit Predecessors(const Function& function);
};

/// For each block, whether known edges lead to it from an entry of the function. The other blocks
/// are only presumed to be reachable by an unknown jump. Get the set with `Function::cached`.
struct SureBlocks : llvm::BitVector {
  explicit SureBlocks(const Function& function);
};

/// A run of blocks in the text that no backward edge leaves or enters. A block outside all loops is
/// usually a stretch of its own.
struct Stretch {
  BlockId first = 0;
  BlockId last = 0;
};

/// For each block, the shortest stretch that holds it. Get the table with `Function::cached`.
struct Stretches : BlockList<Stretch> {
  explicit Stretches(const Function& function);
};

/// Adds to `marked` every block that a path in this direction reaches from a marked one.
void markReachable(const Function& function, Direction direction, llvm::BitVector& marked);

/// Whether `matches` holds for any instruction that a path reaches after a site, within its
/// function. The rest of the site's block comes first, and then the other blocks in the order of
/// the text.
bool anyReachable(Site from, llvm::function_ref<bool(const Instruction&)> matches);

void forEachEdge(const Function& function,
                 llvm::function_ref<void(BlockId from, BlockId to)> visit);

/// Whether the block can be entered in only one way: by one edge, or as an entry.
bool hasOneWayIn(const Function& function, BlockId id);

/// Where the branch, jump or call that ends a block goes, if that is one known place.
std::optional<std::int64_t> soleTargetOf(const Function& function, const Block& block);

/// Where control goes from a block, if no jump or call has several targets.
struct Exits {
  std::optional<BlockId> next;  ///< The only successor, or that of a branch which is not taken.
  std::optional<BlockId> taken; ///< The target of a conditional branch.
};

Exits exitsOf(const Function& function, const Block& block);

/// The code that a conditional branch chooses from, up to the block where all of its paths meet
/// again.
struct BranchRegion {
  std::vector<BlockId> blocks;
  BlockId join = 0;
};

/// The region of the conditional branch that ends the block `branch`. The result is empty if a path
/// from the branch loops, makes a call or ends before all the paths have met again.
std::optional<BranchRegion> regionOf(const Function& function, BlockId branch);

} // namespace gcnregs::analysis
