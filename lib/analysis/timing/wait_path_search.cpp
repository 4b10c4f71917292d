// Decides whether an instruction really comes too early for a memory operation in flight. Each path
// from the operation is walked with its own count of younger operations, until a wait retires the
// operation or an instruction needs its registers. The path also carries what its branches have
// shown about the SGPRs, so that a path which cannot run gives no finding. A use whose result
// nothing reads does no harm, and the path goes on past it.

#include "analysis/timing/wait_path_search.h"

#include "analysis/dataflow/def_use.h"
#include "isa/hazards.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>

namespace gcnregs::analysis {
namespace {

using isa::Property;

// The estimate of issue time: a wave of 64 lanes takes four cycles on a SIMD of 16.
constexpr int kCyclesPerInstruction = 4;
constexpr int kCyclesPerBarrier = 1000;
/// A wait that names only other counters is taken to be meant for a use if it comes at most this
/// many cycles before the use.
constexpr int kNearbyWait = 64;

/// Once this many paths have entered a block, a further path keeps only the conditions that it
/// shares with the earlier paths. That bounds the visits, and can only make more paths look
/// possible.
constexpr unsigned kMostVariants = 6;

int cyclesOf(const Instruction& instruction, const Hardware& hardware) {
  if (instruction.opcode().has(isa::Trait::WaitsAtBarrier))
    return kCyclesPerBarrier;
  return kCyclesPerInstruction *
         std::max<int>(isa::waitStatesOf(instruction, hardware), instruction.form->matrixPasses);
}

/// A vector load that overwrites a source of an earlier vector operation implies a wait for that
/// operation's translation, and so for the older ones too (`generateWaitcntInstBefore` in
/// SIInsertWaitcnts.cpp). Returns the count of that wait.
unsigned impliedTranslationWait(Site load) {
  const Function& function = *load.function;
  const isa::Registers result = load.instruction->result();
  unsigned younger = 0;
  // A branch ends all translations, so those in flight were issued by the instructions just before.
  for (const Instruction& earlier :
       llvm::reverse(Instructions(function.instructions).first(load.index()))) {
    if (result.count == 0 ||
        (earlier.form->drainedQueues & maskOf(isa::Queue::LoadTranslations)) != 0 ||
        younger == maximumOf(isa::Counter::Translations, *function.hardware))
      break;
    if ((orderedQueuesOf(earlier, *function.hardware) & maskOf(isa::Queue::LoadTranslations)) == 0)
      continue;
    if (earlier.reads().overlap(result))
      return younger;
    ++younger;
  }
  return isa::Wait::kAny;
}

void forEachBit(std::uint64_t bits, auto visit) {
  for (; bits != 0; bits &= bits - 1)
    visit(std::countr_zero(bits), bits & -bits);
}

} // namespace

WaitPathSearch::WaitPathSearch(llvm::ArrayRef<PendingOperation> operations, Trace& trace,
                               Effort effort)
    : first(operations.front()), hardware(*first.origin.function->hardware),
      counter(counterOf(first.queue, hardware)), maximum(maximumOf(counter, hardware)),
      trace(trace),
      ownInputs(effort == Effort::Thorough ? first.origin.function->cached<ThoroughInputs>()
                                           : first.origin.function->cached<BranchInputs>()),
      budgetName(effort == Effort::Thorough ? "the paths to missing waits" : "missing waits") {
  assert(operations.size() <= kMostOperations);
  for (const PendingOperation& operation : operations) {
    members.push_back(
        {operation.origin, guardsOf(*operation.origin.instruction, operation.queue), {}});
    for (const isa::Guard& guard : members.back().guards) {
      guarded.insert(guard.registers);
      for (unsigned index = 0; index < guard.registers.count; ++index)
        guardians[slotOf(guard.registers) + index] |= Members{1} << (members.size() - 1);
    }
  }
}

auto WaitPathSearch::walkerIn(const Function& function) {
  return Walker(*this, Calls::Follow, &SearchBudget::of(function, budgetName));
}

bool WaitPathSearch::runFromOrigins(const Conditions& known) {
  const Function& function = *first.origin.function;
  State path{.conditions = known};
  const Instruction* next = first.origin.instruction;
  for (auto [number, member] : llvm::enumerate(members)) {
    for (; next <= member.origin.instruction; ++next)
      step(path, {&function, next}, ownInputs);
    member.issued = path.now;
    const bool hasExecChanged = path.cyclesAtExecChange != State().cyclesAtExecChange;
    path.lanes = hasExecChanged ? LoadLanes() : LoadLanes::atLoadIn(function);
    path.inFlight |= Members{1} << number;
  }
  const bool isComplete = walkerIn(function).walkFrom({members.back().origin, true}, path);
  conclude(isComplete);
  return isComplete;
}

const BranchInputs& WaitPathSearch::inputsOf(const Function& function) const {
  return &function == first.origin.function ? ownInputs : function.cached<BranchInputs>();
}

WaitPathSearch::State WaitPathSearch::resume() {
  members.front().issued = {-static_cast<int>(first.age), -static_cast<int>(first.cycles)};
  State path{.inFlight = 1, .isOnlyWay = first.isOnlyWay};
  if (first.hasExecChanged)
    path.cyclesAtExecChange = 0;
  return path;
}

void WaitPathSearch::runAfter(Site start) {
  conclude(walkerIn(*start.function).walkFrom({start, true}, resume()));
}

void WaitPathSearch::runAfterCall(const Function& function, BlockId call) {
  const State path = resume();
  // The callee may have retired the operation on other paths, which this search does not see. If
  // such paths can exist, the operation counts as having a path without an early use.
  sound = path.isOnlyWay && function.blocks[call].callees.size() == 1 ? 0 : path.inFlight;
  conclude(walkerIn(function).walkFromReturnOf(function, call, path));
}

/// Marks an operation's uses as certain if all paths from the operation were walked, and each path
/// met an early use.
void WaitPathSearch::conclude(bool isComplete) {
  for (const auto& [number, member] : llvm::enumerate(members))
    for (const size_t use : member.uses)
      trace.uses[use].isCertain |= (sound >> number & 1) == 0 && isComplete;
}

bool WaitPathSearch::walk(State& path, const Function& function, Instructions run) {
  const BranchInputs& inputs = inputsOf(function);
  for (auto next = run.begin(); next != run.end() && path.inFlight != 0; ++next)
    step(path, {&function, &*next}, inputs);
  return path.inFlight != 0;
}

void WaitPathSearch::step(State& path, Site site, const BranchInputs& inputs) {
  const Instruction& instruction = *site.instruction;
  if (instruction.is(Property::Waits))
    passWait(path, instruction);
  else if (!instruction.isUnderstood())
    retire(path, 0);
  if (namesAnyOf(instruction, guarded))
    findConflicts(path, site);
  if ((instruction.form->drainedQueues & maskOf(first.queue)) != 0)
    retire(path, 0);
  if (first.queue == isa::Queue::Scalars && instruction.opcode().has(isa::Trait::WaitsAtBarrier))
    retireIf(path, [&](const Member& member) {
      return completesSignal(*member.origin.instruction, instruction);
    });
  if (instruction.form->allQueues != 0 &&
      (orderedQueuesOf(instruction, hardware) & maskOf(first.queue)) != 0) {
    if (counter == isa::Counter::Translations)
      retire(path, impliedTranslationWait(site));
    path.now.operations += static_cast<int>(stepsOf(instruction));
    retire(path, maximum);
  }
  if ((instruction.form->queues & maskOf(isa::Queue::Loads)) != 0) {
    ++path.now.loads;
    // Even FLAT loads, which keep no order, push a load out once they fill the counter. LLVM's
    // code in rocSOLVER relies on that.
    if (first.queue == isa::Queue::Loads)
      retireIf(path, [&](const Member& member) {
        return std::cmp_greater_equal(path.now.loads - member.issued.loads, maximum);
      });
  }
  if (instruction.is(Property::ChangesExec))
    path.cyclesAtExecChange = path.now.cycles;
  path.now.cycles += cyclesOf(instruction, hardware);
  path.lanes.transfer(instruction);
  path.conditions.transfer(instruction, inputs);
}

/// Retires the operations whose age is at least `count`. The members are in order, the oldest
/// first.
void WaitPathSearch::retire(State& path, unsigned count) {
  while (path.inFlight != 0 &&
         path.now.operations - members[std::countr_zero(path.inFlight)].issued.operations >=
             static_cast<int>(count)) {
    sound |= path.inFlight & -path.inFlight;
    path.inFlight &= path.inFlight - 1;
  }
}

void WaitPathSearch::retireIf(State& path, llvm::function_ref<bool(const Member&)> hasFinished) {
  forEachBit(path.inFlight, [&](unsigned number, Members bit) {
    if (hasFinished(members[number])) {
      sound |= bit;
      path.inFlight &= ~bit;
    }
  });
}

void WaitPathSearch::passWait(State& path, const Instruction& wait) {
  const isa::Wait counts = waitOf(wait, hardware);
  retire(path, limitOf(counts, first.queue, hardware));
  // Sources are read in order, so a store has read its own once a younger load has returned.
  if (first.queue == isa::Queue::StoreSources)
    retireIf(path, [&](const Member& member) {
      return std::cmp_greater(path.now.loads - member.issued.loads, counts[isa::Counter::Loads]);
    });
  const bool doesCount = counts[counter] != isa::Wait::kAny;
  if ((doesCount || !path.doesWaitCount || path.now.operations != path.atWait.operations) &&
      hasField(wait.opcode().waitKind, counter, hardware)) {
    path.wait = &wait;
    path.atWait = path.now;
    path.doesWaitCount = doesCount;
  }
}

/// The overlapping part of the operand for which `instruction` needs the operation `member` to have
/// finished, or nothing if there is no conflict.
std::optional<isa::Operand> WaitPathSearch::conflictOf(const Member& member,
                                                       const Instruction& instruction) const {
  const Instruction& origin = *member.origin.instruction;
  std::optional<isa::Operand> found;

  for (const isa::Guard& guard : member.guards)
    for (const isa::Operand operand : instruction.operands())
      if (guard.registers.overlaps(operand.registers) &&
          conflicts(origin, first.queue, guard, instruction, operand, hardware))
        found = isa::Operand{guard.registers.common(operand.accessed()), operand.access};

  return found;
}

void WaitPathSearch::findConflicts(State& path, Site site) {
  Members touched = 0;
  for (const isa::Operand operand : site.instruction->operands())
    if (guarded.overlaps(operand.registers))
      for (unsigned index = 0; index < operand.registers.count; ++index)
        touched |= guardians.lookup(slotOf(operand.registers) + index);
  forEachBit(path.inFlight & touched, [&](unsigned number, Members bit) {
    const std::optional<isa::Operand> found = conflictOf(members[number], *site.instruction);
    if (found && found->writes() && found->registers.isVector() &&
        path.lanes.areMissedBy(*site.instruction))
      return;
    // An early use is harmless if nothing reads its result, unless the use is itself a memory
    // operation. Even an unread load may take a wrong address, or be overtaken by the older
    // operation.
    if (found && (site.instruction->form->queues != 0 || isModeQueue(first.queue) ||
                  !isResultUnread(site))) {
      record(path, members[number], site, *found);
      path.inFlight &= ~bit;
    }
  });
}

void WaitPathSearch::record(const State& path, Member& member, Site use, isa::Operand operand) {
  EarlyUse found{member.origin, first.queue, use, operand.registers, operand.writes()};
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
    if (known.use.instruction != use.instruction)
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

void WaitPathSearch::pathEnds(const State& path, PathEnd reason) {
  sound |= path.inFlight;
  if (reason != PathEnd::Function)
    return;
  forEachBit(path.inFlight, [&](unsigned number, Members) {
    Member& member = members[number];
    const PendingOperation operation{
        member.origin,
        first.queue,
        static_cast<unsigned>(path.now.operations - member.issued.operations),
        static_cast<unsigned>(path.now.cycles - member.issued.cycles),
        path.cyclesAtExecChange >= member.issued.cycles,
        path.isOnlyWay};
    if (member.escape == 0) {
      trace.escapes.push_back(operation);
      member.escape = trace.escapes.size();
    } else if (PendingOperation& known = trace.escapes[member.escape - 1];
               operation.age < known.age) {
      known = operation;
    }
  });
}

bool WaitPathSearch::crossEdge(State& path, const Function& function, BlockId from, BlockId to) {
  const Block& block = function.blocks[from];
  const Instruction& last = function.lastOf(block);
  path.isOnlyWay &= !block.isCall || block.callees.size() == 1;
  if (!path.conditions.crossEdge(function, from, to, inputsOf(function)))
    return false;
  // On an edge that is taken only if EXEC is 0, a vector operation that was issued since the last
  // change of EXEC moved no data, and so needs no wait.
  const bool isTaken = function.blocks[to].start != last.end();
  if (last.opcode().condition == (isTaken ? isa::Condition::Execz : isa::Condition::Execnz) &&
      first.queue != isa::Queue::Scalars && first.queue != isa::Queue::ScalarTranslations)
    retireIf(path,
             [&](const Member& member) { return member.issued.cycles > path.cyclesAtExecChange; });
  return path.inFlight != 0;
}

void WaitPathSearch::enterBlock(State& path, const Function& function, BlockId id) {
  path.isOnlyWay = path.isOnlyWay && hasOneWayIn(function, id);
  path.earlierVisits = 0;
}

// An earlier visit makes this path redundant if the operations were no older on the earlier path,
// and the earlier path's conditions allow every branch that this path's conditions allow.
bool WaitPathSearch::merge(State& path, const State& earlier) {
  if ((earlier.inFlight & path.inFlight) == 0)
    return true;
  if (++path.earlierVisits >= kMostVariants) {
    path.conditions.intersect(earlier.conditions);
    if (path.lanes != earlier.lanes)
      path.lanes = {};
  }
  if (earlier.now.operations <= path.now.operations &&
      (earlier.lanes == path.lanes || earlier.lanes == LoadLanes()) &&
      earlier.conditions.knowsNoMoreThan(path.conditions))
    path.inFlight &= ~earlier.inFlight;
  return path.inFlight != 0;
}

} // namespace gcnregs::analysis
