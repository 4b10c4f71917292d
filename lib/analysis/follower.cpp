#include "analysis/follower.h"

#include "isa/hazards.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::analysis {
namespace {

using isa::Property;

// The estimate of issue time: a wave of 64 lanes takes four cycles on a SIMD of 16.
constexpr unsigned kCyclesPerInstruction = 4;
constexpr unsigned kCyclesPerBarrier = 1000;
/// A wait that names only other counters is taken to be meant for a use if it is this near.
constexpr unsigned kNearbyWait = 64;

constexpr size_t kMostPaths = 4096;
constexpr size_t kMostVariants = 6; ///< Of conditions, with which one block is entered.
constexpr size_t kDeepestCall = 16;

unsigned cyclesOf(const Instruction& instruction, const Hardware& hardware) {
  if (instruction.opcode().has(isa::Trait::IsBarrier))
    return kCyclesPerBarrier;
  return kCyclesPerInstruction * std::max<unsigned>(isa::waitStatesOf(instruction, hardware),
                                                    instruction.form->matrixPasses);
}

} // namespace

Follower::Follower(const Flight& flight, Resource resource, Trace& trace)
    : first(flight), resource(resource), hardware(*flight.origin.function->hardware),
      counter(counterOf(flight.queue, hardware)), maximum(maximumOf(counter, hardware)),
      guards(guardsOf(*flight.origin.instruction, flight.queue)), trace(trace),
      firstUse(trace.uses.size()), firstEscape(trace.escapes.size()) {}

void Follower::run(Site start) {
  pending.push_back(
      {{start.function, &start.function->blocks[start.block()]}, start.index() + 1, first, {}});
  search();
}

void Follower::runAfterCall(const Function& function, const Block& block) {
  hasSoundPath = !first.isOnlyWay || block.callees.size() > 1;
  Path path{{&function, &block}, block.end, first, {}};
  path.flight.isOnlyWay &= !hasSoundPath;
  enterSuccessors(path);
  search();
}

void Follower::search() {
  for (size_t count = 0; !pending.empty() && count < kMostPaths; ++count) {
    Path path = std::move(pending.front());
    pending.pop_front();
    walk(std::move(path));
  }
  for (EarlyUse& use : llvm::drop_begin(trace.uses, firstUse))
    use.isCertain |= !hasSoundPath && pending.empty();
}

void Follower::walk(Path path) {
  const auto [function, block] = path.at;
  for (; path.index < block->end; ++path.index)
    if (!step(path.flight, {function, &function->instructions[path.index]}))
      return;
  leave(std::move(path));
}

bool Follower::step(Flight& flight, Site site) {
  const Instruction& instruction = *site.instruction;
  const isa::Form& form = *instruction.form;
  if (!instruction.isUnderstood() ||
      (instruction.is(Property::Waits) && !passWait(flight, instruction))) {
    hasSoundPath = true;
    return false;
  }
  if (const std::optional<Conflict> conflict = conflictWith(instruction)) {
    record(flight, site, *conflict);
    return false;
  }
  if (form.queues != 0 && (orderedQueuesOf(instruction, hardware) & maskOf(flight.queue)) != 0 &&
      ++flight.age >= maximum) {
    hasSoundPath = true;
    return false;
  }
  flight.cycles += cyclesOf(instruction, hardware);
  flight.hasExecChanged |= form.execChange != isa::ExecChange::None;
  flight.conditions.transfer(instruction);
  return true;
}

/// False if the wait retires the flight.
bool Follower::passWait(Flight& flight, const Instruction& wait) const {
  const unsigned count = waitOf(wait, hardware)[counter];
  if (flight.age >= count)
    return false;
  const bool isBetter = count != isa::Wait::kAny || flight.wait == nullptr ||
                        flight.age != flight.ageAtWait ||
                        waitOf(*flight.wait, hardware)[counter] == isa::Wait::kAny;
  if (isBetter && hasField(wait.opcode().waitKind, counter, hardware)) {
    flight.wait = &wait;
    flight.ageAtWait = flight.age;
    flight.cyclesAtWait = flight.cycles;
  }
  return true;
}

std::optional<Follower::Conflict> Follower::conflictWith(const Instruction& instruction) const {
  const Instruction& origin = *first.origin.instruction;
  if (resource == Resource::Lds) {
    // The LDS instructions of one wave keep their order, so only a load to LDS can be overtaken.
    const isa::Opcode& opcode = instruction.opcode();
    const bool overtakes = opcode.space == isa::Space::Lds && opcode.loads &&
                           origin.opcode().has(isa::Trait::LoadsToLds);
    return overtakes || opcode.has(isa::Trait::IsBarrier) ? std::optional(Conflict())
                                                          : std::nullopt;
  }
  std::optional<Conflict> found;
  for (const isa::Guard& guard : guards) {
    for (const isa::Operand operand : instruction.operands()) {
      if (!guard.registers.overlaps(operand.accessed()) || operand.access == isa::Access::Named)
        continue;
      const isa::Half half = halfOf(instruction, operand);
      if (half != guard.half && half != isa::Half::None && guard.half != isa::Half::None)
        continue;
      if (operand.writes() ? !writeInOrder(origin, instruction, first.queue, hardware)
                           : guard.isWritten)
        found = {guard.registers.common(operand.accessed()), operand.writes()};
    }
  }
  return found;
}

void Follower::record(const Flight& flight, Site use, Conflict conflict) {
  EarlyUse found{first.origin,       first.queue,          use,
                 conflict.registers, conflict.isWrite,     flight.age,
                 flight.wait,        flight.ageAtWait,     flight.cycles,
                 flight.isOnlyWay,   flight.hasExecChanged};
  if (found.wait != nullptr && waitOf(*found.wait, hardware)[counter] == isa::Wait::kAny &&
      flight.cycles - flight.cyclesAtWait > kNearbyWait)
    found.wait = nullptr;
  for (EarlyUse& known : llvm::drop_begin(trace.uses, firstUse)) {
    if (known.use.instruction != use.instruction)
      continue;
    EarlyUse& kept = found.age < known.age ? found : known;
    kept.cycles = std::min(found.cycles, known.cycles);
    kept.hasExecChanged = found.hasExecChanged || known.hasExecChanged;
    known = kept;
    return;
  }
  trace.uses.push_back(found);
}

void Follower::leave(Path path) {
  const auto [function, block] = path.at;
  hasSoundPath |= block->gap.has_value() ||
                  (block->successors.empty() && block->callees.empty() && !block->returns);
  for (const Function* callee : block->callees) {
    if (function->recursesInto(*callee) || callee->entries.empty() ||
        path.callers.size() == kDeepestCall) {
      hasSoundPath = true;
      continue;
    }
    Path inside = path;
    inside.callers.push_back(path.at);
    enter(std::move(inside), *callee, callee->entries.front());
  }
  if (!block->isCall)
    enterSuccessors(path);
  if (!block->returns)
    return;
  if (!path.callers.empty()) {
    path.at = path.callers.pop_back_val();
    path.flight.isOnlyWay &= path.at.block->callees.size() == 1;
    return enterSuccessors(path);
  }
  hasSoundPath = true;
  path.flight.conditions = {};
  if (trace.escapes.size() == firstEscape)
    trace.escapes.push_back(std::move(path.flight));
  else if (path.flight.age < trace.escapes.back().age)
    trace.escapes.back() = std::move(path.flight);
}

void Follower::enterSuccessors(const Path& path) {
  const auto [function, block] = path.at;
  for (const BlockId id : block->successors)
    if (Path next = path; next.flight.conditions.follow(*function, *block, function->blocks[id]))
      enter(std::move(next), *function, id);
}

void Follower::enter(Path path, const Function& function, BlockId id) {
  const Block& block = function.blocks[id];
  Flight& flight = path.flight;
  flight.isOnlyWay &= function.cached<Predecessors>()[id].size() +
                          (llvm::is_contained(function.entries, id) ? 1 : 0) ==
                      1;
  path.at = {&function, &block};
  path.index = block.first;
  llvm::SmallVector<Path, 1>& earlier = visits[&block];
  for (const Path& visit : earlier) {
    if (visit.callers != path.callers)
      continue;
    if (earlier.size() >= kMostVariants)
      flight.conditions.intersect(visit.flight.conditions);
    if (visit.flight.age <= flight.age &&
        visit.flight.conditions.knowsNoMoreThan(flight.conditions))
      return;
  }
  earlier.push_back(path);
  pending.push_back(std::move(path));
}

} // namespace gcnregs::analysis
