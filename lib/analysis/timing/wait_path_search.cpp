#include "analysis/timing/wait_path_search.h"

#include "isa/hazards.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>

namespace gcnregs::analysis {
namespace {

using isa::Property;

// The estimate of issue time: a wave of 64 lanes takes four cycles on a SIMD of 16.
constexpr int kCyclesPerInstruction = 4;
constexpr int kCyclesPerBarrier = 1000;
/// A wait that names only other counters is taken to be meant for a use if it is this near.
constexpr int kNearbyWait = 64;

constexpr size_t kMostPaths = 8192;
constexpr unsigned kMostVariants = 6; ///< Of conditions, with which one block is entered.
constexpr unsigned kMostNestedCalls = 16;

int cyclesOf(const Instruction& instruction, const Hardware& hardware) {
  if (instruction.opcode().has(isa::Trait::IsBarrier))
    return kCyclesPerBarrier;
  return kCyclesPerInstruction *
         std::max<int>(isa::waitStatesOf(instruction, hardware), instruction.form->matrixPasses);
}

void forEachBit(std::uint64_t bits, auto visit) {
  for (; bits != 0; bits &= bits - 1)
    visit(std::countr_zero(bits), bits & -bits);
}

} // namespace

Follower::Follower(llvm::ArrayRef<Flight> flights, Resource resource, Trace& trace)
    : first(flights.front()), resource(resource), hardware(*first.origin.function->hardware),
      counter(counterOf(first.queue, hardware)), maximum(maximumOf(counter, hardware)),
      trace(trace) {
  assert(flights.size() <= kMostFlights);
  for (const Flight& flight : flights) {
    members.push_back({flight.origin, guardsOf(*flight.origin.instruction, flight.queue), {}});
    for (const isa::Guard& guard : members.back().guards)
      guarded.assign(guard.registers, true);
  }
}

void Follower::runFromOrigins(const Conditions& known) {
  const Function& function = *first.origin.function;
  Path path{.at = {&function, &function.blocks[first.origin.block()]}, .conditions = known};
  unsigned index = first.origin.index();
  for (auto [number, member] : llvm::enumerate(members)) {
    while (index <= member.origin.index())
      step(path, function.instructions[index++]);
    member.issued = path.now;
    path.live |= Members{1} << number;
  }
  walk(path, index);
  search();
}

Follower::Path Follower::resume(Frame at) {
  members.front().issued = {-static_cast<int>(first.age), -static_cast<int>(first.cycles)};
  Path path{.at = at, .live = 1, .isOnlyWay = first.isOnlyWay};
  if (first.hasExecChanged)
    path.cyclesAtExecChange = 0;
  return path;
}

void Follower::runAfter(Site start) {
  Path path = resume({start.function, &start.function->blocks[start.block()]});
  walk(path, start.index() + 1);
  search();
}

void Follower::runAfterCall(const Function& function, const Block& block) {
  Path path = resume({&function, &block});
  path.isOnlyWay &= block.callees.size() == 1;
  sound = path.isOnlyWay ? 0 : path.live;
  enterSuccessors(path);
  search();
}

void Follower::search() {
  size_t next = 0;
  for (; next < std::min(paths.size(), kMostPaths); ++next) {
    Path path = paths[next];
    walk(path, path.at.block->first);
  }
  for (const auto& [number, member] : llvm::enumerate(members))
    for (const size_t use : member.uses)
      trace.uses[use].isCertain |= (sound >> number & 1) == 0 && next == paths.size();
}

void Follower::walk(Path& path, unsigned index) {
  const Instruction* instructions = path.at.function->instructions.data();
  for (const unsigned end = path.at.block->end; index < end && path.live != 0; ++index)
    step(path, instructions[index]);
  if (path.live != 0)
    leave(path);
}

void Follower::step(Path& path, const Instruction& instruction) {
  const isa::Form& form = *instruction.form;
  if (instruction.is(Property::Waits))
    passWait(path, instruction);
  else if (!instruction.isUnderstood())
    retire(path, 0);
  if (resource == Resource::Lds || guarded.isNamedBy(instruction))
    findConflicts(path, instruction);
  if (form.queues != 0 && (orderedQueuesOf(instruction, hardware) & maskOf(first.queue)) != 0) {
    ++path.now.operations;
    retire(path, maximum);
  }
  if (form.execChange != isa::ExecChange::None)
    path.cyclesAtExecChange = path.now.cycles;
  path.now.cycles += cyclesOf(instruction, hardware);
  path.conditions.transfer(instruction);
}

/// Ends the flights of at least this age. Those are the first members.
void Follower::retire(Path& path, unsigned count) {
  while (path.live != 0 &&
         path.now.operations - members[std::countr_zero(path.live)].issued.operations >=
             static_cast<int>(count)) {
    sound |= path.live & -path.live;
    path.live &= path.live - 1;
  }
}

void Follower::passWait(Path& path, const Instruction& wait) {
  const unsigned count = waitOf(wait, hardware)[counter];
  retire(path, count);
  const bool doesCount = count != isa::Wait::kAny;
  if ((doesCount || !path.doesWaitCount || path.now.operations != path.atWait.operations) &&
      hasField(wait.opcode().waitKind, counter, hardware)) {
    path.wait = &wait;
    path.atWait = path.now;
    path.doesWaitCount = doesCount;
  }
}

void Follower::findConflicts(Path& path, const Instruction& instruction) {
  const isa::Opcode& opcode = instruction.opcode();
  forEachBit(path.live, [&](unsigned number, Members bit) {
    Member& member = members[number];
    const Instruction& origin = *member.origin.instruction;
    std::optional<isa::Operand> found;
    if (resource == Resource::Registers) {
      for (const isa::Guard& guard : member.guards)
        for (const isa::Operand operand : instruction.operands())
          if (guard.registers.overlaps(operand.registers) &&
              conflicts(origin, first.queue, guard, instruction, operand, hardware))
            found = isa::Operand{guard.registers.common(operand.accessed()), operand.access};
    } else if (opcode.has(isa::Trait::IsBarrier) ||
               (opcode.space == isa::Space::Lds && opcode.loads &&
                origin.opcode().has(isa::Trait::LoadsToLds))) {
      // The LDS instructions of one wave keep their order, so only a load to LDS can be overtaken.
      found = isa::Operand{isa::Registers()};
    }
    if (found) {
      record(path, member, instruction, *found);
      path.live &= ~bit;
    }
  });
}

void Follower::record(const Path& path, Member& member, const Instruction& use,
                      isa::Operand operand) {
  EarlyUse found{
      member.origin, first.queue, {path.at.function, &use}, operand.registers, operand.writes()};
  found.age = path.now.operations - member.issued.operations;
  found.cycles = path.now.cycles - member.issued.cycles;
  found.isCertain = path.isOnlyWay;
  found.hasExecChanged = path.cyclesAtExecChange >= member.issued.cycles;
  if (path.wait != nullptr && path.atWait.cycles >= member.issued.cycles &&
      (path.doesWaitCount || path.now.cycles - path.atWait.cycles <= kNearbyWait)) {
    found.wait = path.wait;
    found.ageAtWait = path.atWait.operations - member.issued.operations;
  }
  for (const size_t place : member.uses) {
    EarlyUse& known = trace.uses[place];
    if (known.use.instruction != &use)
      continue;
    EarlyUse& kept = found.age < known.age ? found : known;
    kept.cycles = std::min(found.cycles, known.cycles);
    kept.hasExecChanged = found.hasExecChanged || known.hasExecChanged;
    known = kept;
    return;
  }
  member.uses.push_back(trace.uses.size());
  trace.uses.push_back(found);
}

void Follower::leave(Path& path) {
  const Frame at = path.at;
  const Block& block = *at.block;
  if (block.gap || (block.successors.empty() && block.callees.empty() && !block.returns))
    sound |= path.live;
  for (const Function* callee : block.callees) {
    if (at.function->recursesInto(*callee) || callee->entries.empty() ||
        at.depth == kMostNestedCalls) {
      sound |= path.live;
      continue;
    }
    if (!llvm::is_contained(calls, at))
      calls.push_back(at);
    path.at.caller = llvm::find(calls, at) - calls.begin() + 1;
    path.at.depth = at.depth + 1;
    enter(path, *callee, callee->entries.front());
  }
  if (!block.isCall)
    enterSuccessors(path);
  if (block.returns && at.caller == 0)
    return escape(path);
  if (block.returns) {
    path.at = calls[at.caller - 1];
    path.isOnlyWay &= path.at.block->callees.size() == 1;
    enterSuccessors(path);
  }
}

void Follower::escape(const Path& path) {
  sound |= path.live;
  forEachBit(path.live, [&](unsigned number, Members) {
    Member& member = members[number];
    const Flight flight{member.origin,
                        first.queue,
                        static_cast<unsigned>(path.now.operations - member.issued.operations),
                        static_cast<unsigned>(path.now.cycles - member.issued.cycles),
                        path.cyclesAtExecChange >= member.issued.cycles,
                        path.isOnlyWay};
    if (member.escape == 0) {
      trace.escapes.push_back(flight);
      member.escape = trace.escapes.size();
    } else if (Flight& known = trace.escapes[member.escape - 1]; flight.age < known.age) {
      known = flight;
    }
  });
}

void Follower::enterSuccessors(const Path& path) {
  const Function& function = *path.at.function;
  const Instruction& last = function.lastOf(*path.at.block);
  for (const BlockId id : path.at.block->successors) {
    Path next = path;
    if (!next.conditions.follow(function, *path.at.block, function.blocks[id]))
      continue;
    // Where EXEC turns out to be 0, a vector operation that was issued under it moved no data.
    const bool isTaken = function.blocks[id].start != last.end();
    if (last.opcode().condition == (isTaken ? isa::Condition::Execz : isa::Condition::Execnz) &&
        first.queue != isa::Queue::Scalars)
      forEachBit(next.live, [&](unsigned number, Members bit) {
        const Members idle = members[number].issued.cycles > path.cyclesAtExecChange ? bit : 0;
        sound |= idle;
        next.live &= ~idle;
      });
    enter(next, function, id);
  }
}

void Follower::enter(Path path, const Function& function, BlockId id) {
  const Block& block = function.blocks[id];
  path.isOnlyWay =
      path.isOnlyWay &&
      function.cached<Predecessors>()[id].size() + llvm::count(function.entries, id) == 1;
  path.at.function = &function;
  path.at.block = &block;
  unsigned& latest = latestVisits[&block];
  unsigned variants = 0;
  for (unsigned place = latest; place != 0; place = paths[place - 1].earlierVisit) {
    const Path& visit = paths[place - 1];
    if (visit.at.caller != path.at.caller || (visit.live & path.live) == 0)
      continue;
    if (++variants >= kMostVariants)
      path.conditions.intersect(visit.conditions);
    if (visit.now.operations <= path.now.operations &&
        visit.conditions.knowsNoMoreThan(path.conditions))
      path.live &= ~visit.live;
  }
  if (path.live == 0)
    return;
  path.earlierVisit = std::exchange(latest, paths.size() + 1);
  paths.push_back(path);
}

} // namespace gcnregs::analysis
