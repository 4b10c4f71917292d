#include "analysis/early_uses.h"

#include "analysis/follower.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::analysis {
namespace {

using isa::Queue;

/// A caller follows no more of what one callee leaves in flight.
constexpr size_t kMostEscapes = 64;

llvm::SmallVector<Queue, 2> queuesOf(const Instruction& instruction) {
  llvm::SmallVector<Queue, 2> queues;
  for (unsigned queue = 0; queue < isa::kQueueCount; ++queue)
    if ((instruction.form->queues >> queue & 1) != 0)
      queues.push_back(static_cast<Queue>(queue));
  return queues;
}

/// A FLAT load is followed in both of its queues, since the rule asks how many waits are missing.
std::vector<Operation> withBothQueues(std::vector<Operation> suspects) {
  for (size_t index = 0, count = suspects.size(); index < count; ++index)
    if (const Instruction* instruction = suspects[index].instruction;
        instruction->opcode().space == isa::Space::Flat)
      for (const Queue queue : queuesOf(*instruction))
        suspects.push_back({instruction, queue});
  std::ranges::sort(suspects);
  suspects.erase(llvm::unique(suspects), suspects.end());
  return suspects;
}

std::vector<Operation> writesToLds(const Function& function) {
  std::vector<Operation> writes;
  for (const Instruction& instruction : function.instructions) {
    const isa::Opcode& opcode = instruction.opcode();
    if (instruction.form->queues != 0 &&
        (opcode.has(isa::Trait::LoadsToLds) || (opcode.space == isa::Space::Lds && opcode.stores &&
                                                !instruction.is(isa::Property::UsesGds))))
      writes.push_back({&instruction, queuesOf(instruction).front()});
  }
  return writes;
}

} // namespace

void follow(const Flight& flight, Site start, Resource resource, Trace& trace) {
  Follower(flight, resource, trace).run(start);
}

template <Resource Kind>
EarlyUses<Kind>::EarlyUses(const Function& function) {
  for (const auto [instruction, queue] :
       Kind == Resource::Lds ? writesToLds(function) : withBothQueues(findSuspects(function))) {
    const Site origin{&function, instruction};
    // The conditions before the operation are needed only to clear it, so they are asked for last.
    Trace trial;
    follow({origin, queue}, origin, Kind, trial);
    if (trial.uses.empty() && trial.escapes.empty())
      continue;
    if (std::optional<Conditions> known = function.cached<PathConditions>().after(origin.index()))
      follow({.origin = origin, .queue = queue, .conditions = std::move(*known)}, origin, Kind,
             *this);
  }
  for (const BlockId id : function.calls) {
    const Block& block = function.blocks[id];
    for (const Function* callee : block.callees)
      if (!function.recursesInto(*callee))
        for (const Flight& flight : callee->summarized<EarlyUses>().escapes)
          Follower(flight, Kind, *this).runAfterCall(function, block);
  }
  if (escapes.size() > kMostEscapes)
    escapes.resize(kMostEscapes);
}

template struct EarlyUses<Resource::Registers>;
template struct EarlyUses<Resource::Lds>;

} // namespace gcnregs::analysis
