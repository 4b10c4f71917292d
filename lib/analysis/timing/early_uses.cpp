// Finds the early uses of a function's memory operations in two stages. A quick stage picks the
// operations that may have one: the suspects from in_flight.h.
// `WaitPathSearch` then follows those operations path by path, in batches from one block and one
// queue. The result is cached for each function, and callers go on with the operations that a
// callee leaves in flight.

#include "analysis/timing/early_uses.h"

#include "analysis/timing/wait_path_search.h"

#include <llvm/ADT/STLExtras.h>

#include <map>

namespace gcnregs::analysis {
namespace {

using isa::Queue;

llvm::SmallVector<Queue, 2> queuesOf(const Instruction& instruction) {
  llvm::SmallVector<Queue, 2> queues;
  for (unsigned queue = 0; queue < isa::kQueueCount; ++queue)
    if ((instruction.form->queues >> queue & 1) != 0)
      queues.push_back(static_cast<Queue>(queue));
  return queues;
}

/// Lists each suspect FLAT operation once for each of its queues. The operation is followed in both
/// queues, because the rule has to know how many waits are missing.
std::vector<QueuedOperation> withBothQueues(std::vector<QueuedOperation> suspects) {
  for (size_t index = 0, count = suspects.size(); index < count; ++index)
    if (const Instruction* instruction = suspects[index].instruction;
        instruction->opcode().space == isa::Space::Flat && !isModeQueue(suspects[index].queue))
      for (const Queue queue : queuesOf(*instruction))
        suspects.push_back({instruction, queue});
  std::ranges::sort(suspects);
  suspects.erase(llvm::unique(suspects), suspects.end());
  return suspects;
}

/// The early uses of the operations of a function and its callees, and the operations that are
/// still in flight at its return. The result is cached for each function.
struct EarlyUses : Trace {
  explicit EarlyUses(const Function& function);
};

EarlyUses::EarlyUses(const Function& function) {
  std::map<std::pair<BlockId, Queue>, std::vector<PendingOperation>> batches;
  for (const auto [instruction, queue] : withBothQueues(findSuspects(function))) {
    const Site origin{&function, instruction};
    batches[{origin.block(), queue}].push_back({origin, queue});
  }
  for (const auto& [place, batch] : batches)
    for (llvm::ArrayRef<PendingOperation> rest = batch; !rest.empty();
         rest = rest.drop_front(std::min(rest.size(), WaitPathSearch::kMostOperations)))
      if (const std::optional<Conditions> known =
              function.cached<PathConditions>().before(rest.front().origin.index()))
        WaitPathSearch(rest.take_front(WaitPathSearch::kMostOperations), *this)
            .runFromOrigins(*known);
  for (const BlockId id : function.calls) {
    const Block& block = function.blocks[id];
    for (const Function* callee : block.callees)
      if (!function.recursesInto(*callee))
        for (const PendingOperation& operation : callee->summarized<EarlyUses>().escapes)
          WaitPathSearch({&operation, 1}, *this).runAfterCall(function, id);
  }
}

} // namespace

void follow(const PendingOperation& operation, Site start, Trace& trace) {
  WaitPathSearch({&operation, 1}, trace).runAfter(start);
}

std::span<const EarlyUse> earlyUsesOf(const Function& function) {
  return function.summarized<EarlyUses>().uses;
}

} // namespace gcnregs::analysis
