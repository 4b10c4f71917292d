// Finds the early uses of a function's memory operations in two stages. A quick stage picks the
// operations that may have one: the suspects from in_flight.h.
// `WaitPathSearch` then follows those operations path by path, in batches from one block and one
// queue. An early use that lies on only some paths must then be confirmed by a slower search, which
// rules out more paths. The result is cached for each function, and callers go on with the
// operations that a callee leaves in flight.

#include "analysis/timing/early_uses.h"

#include "analysis/timing/wait_path_search.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>
#include <vector>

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

/// An operation, and the instruction that comes too early for it.
using UseKey = std::pair<const Instruction*, const Instruction*>;

UseKey keyOfUse(const EarlyUse& use) { return {use.origin.instruction, use.use.instruction}; }

/// Takes from `doubtful` each early use that a thorough search of the batch finds too. The uses
/// that are left lie on no path that can run. The search is run once for each route into the
/// batch's block, because what the routes show about the SGPRs is lost where they join.
void dropConfirmed(llvm::ArrayRef<PendingOperation> batch, llvm::DenseSet<UseKey>& doubtful) {
  const Site start = batch.front().origin;
  for (const Conditions& known :
       start.function->cached<PathConditions>().beforeOnEachRoute(start.index())) {
    Trace thorough;
    if (!WaitPathSearch(batch, thorough, WaitPathSearch::Effort::Thorough).runFromOrigins(known))
      doubtful.clear();
    for (const EarlyUse& use : thorough.uses)
      doubtful.erase(keyOfUse(use));
    if (doubtful.empty())
      break;
  }
}

/// Adds to `trace` what happens to a batch of operations from one block and one queue.
void followBatch(llvm::ArrayRef<PendingOperation> batch, Trace& trace) {
  const Site start = batch.front().origin;
  const std::optional<Conditions> known =
      start.function->cached<PathConditions>().before(start.index());
  if (!known)
    return;
  const auto older = std::ssize(trace.uses);
  WaitPathSearch(batch, trace).runFromOrigins(*known);
  llvm::DenseSet<UseKey> doubtful;
  for (const EarlyUse& use : llvm::drop_begin(trace.uses, older))
    if (!use.isCertain)
      doubtful.insert(keyOfUse(use));
  if (doubtful.empty())
    return;
  dropConfirmed(batch, doubtful);
  auto isRefuted = [&](const EarlyUse& use) { return doubtful.contains(keyOfUse(use)); };
  trace.uses.erase(std::remove_if(trace.uses.begin() + older, trace.uses.end(), isRefuted),
                   trace.uses.end());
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
      followBatch(rest.take_front(WaitPathSearch::kMostOperations), *this);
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
