// Takes the waves of a workgroup through the slice. Each wave runs until it waits at a barrier,
// then the accesses of that round are compared, and all go on. Barriers are paired by their count,
// since waves may meet at different instructions. All paths of a run share one budget of steps.
//
// The run never takes a path that it has reason to doubt. It skips the code that a wave's own data
// chooses from, and it stops at any synchronisation that is not modelled.

#include "analysis/lds/workgroup_run.h"

#include "analysis/cfg/calling_convention.h"
#include "analysis/cfg/edges.h"
#include "analysis/dataflow/exec_state.h"
#include "analysis/dataflow/register_use.h"
#include "analysis/lds/path_chooser.h"
#include "analysis/lds/race_detector.h"
#include "analysis/lds/skipped_code.h"
#include "analysis/timing/barrier_pairs.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::analysis {
namespace {

using isa::Property;
using isa::Trait;

/// A number of steps for each wave. A step is an instruction of the slice, or a block.
struct StepBudget {
  std::int64_t perKernel;
  double perInstruction;
};
constexpr StepBudget kWholeBudget{750, 0.5};
/// Once a run has used this much, it no longer starts a path from the launch.
constexpr StepBudget kBudgetForRestarts{250, 0.02};
constexpr unsigned kMostPaths = 12;
/// More waves than this share the budget of this many, so that the time follows the size of the
/// code.
constexpr unsigned kMostBudgetedWaves = 4;
/// A path goes on for this many rounds after the last new landmark that it can reach, so that a
/// loop gets its second trip.
constexpr unsigned kRoundsAfterLastLandmark = 6;

/// Most rounds have fewer accesses than this.
constexpr size_t kUsualLength = 64;

class Runner {
public:
  Runner(const Kernel& kernel, LdsSlice& slice, unsigned effort, WorkgroupRun& result)
      : hardware(kernel.processor()), slice(slice), function(slice.function), result(result),
        interpreter(kernel, slice, result.shape, result.patterns),
        paths(slice, symbols, effort * kMostPaths),
        waveCount(llvm::divideCeil(result.shape.size(), kernel.waveSize)) {
    auto stepsOf = [&](StepBudget budget) {
      return std::int64_t{effort} * std::min(waveCount, kMostBudgetedWaves) *
             (budget.perKernel +
              static_cast<std::int64_t>(budget.perInstruction *
                                        static_cast<double>(function.instructions.size())));
    };
    stepsLeft = stepsOf(kWholeBudget);
    stepsInReserve = stepsLeft - stepsOf(kBudgetForRestarts);
  }

  void run() {
    std::optional<Workgroup> start;
    do {
      workgroup = start ? std::move(*start) : launch();
      runPath();
      keepRealRaces();
    } while (stepsLeft > 0 && paths.takeUpAlternative(start, stepsLeft > stepsInReserve));
  }

private:
  Workgroup launch() {
    Workgroup launched;
    launched.waves.reserve(waveCount);
    for (unsigned index = 0; index < waveCount; ++index) {
      Wave& wave = launched.waves.emplace_back(interpreter.launch(index));
      wave.visits.resize(function.blocks.size());
      wave.timeline.direct.reserve(std::min(slice.accesses.size(), kUsualLength));
      enter(wave, function.entries.front());
    }
    return launched;
  }

  void runPath() {
    llvm::SmallVector<const Timeline*, 16> timelines;
    for (const Wave& wave : workgroup.waves)
      timelines.push_back(&wave.timeline);
    for (unsigned idleRounds = 0; idleRounds < kRoundsAfterLastLandmark;) {
      const Landmarks unseenBefore = paths.unseen;
      // Each wave gets the same share of the budget, so that all stop at about the same place.
      std::int64_t share = stepsLeft / std::ssize(workgroup.waves);
      for (Wave& wave : workgroup.waves) {
        const std::int64_t before = stepsLeft;
        runToBarrier(wave, stepsLeft - share);
        // The others need not go much farther than a wave that cannot go on.
        if (wave.state == Wave::State::Stuck)
          share = std::min(share, 2 * (before - stepsLeft));
      }

      if (timelines.size() > 1)
        detector.checkRound(timelines);
      stepsLeft -= std::exchange(detector.work, 0) + std::exchange(paths.work, 0) +
                   (std::exchange(symbols.work, 0) / 2);
      if (!releaseBarrier())
        return;
      const bool hasMoreAhead = llvm::any_of(workgroup.waves, [&](const Wave& wave) {
        return (slice.blocks[wave.block()].ahead & paths.unseen).any();
      });
      idleRounds = hasMoreAhead || paths.unseen != unseenBefore ? 0 : idleRounds + 1;
    }
  }

  void runToBarrier(Wave& wave, std::int64_t lowestStepsLeft) {
    // The first wave makes most choices, and for the others those are plain arithmetic.
    symbols.foldsTests = &wave != workgroup.waves.data();
    while (wave.state == Wave::State::Running)
      if (stepsLeft > lowestStepsLeft)
        runBlock(wave);
      else
        wave.state = Wave::State::Stuck;
  }

  /// A wave that has ended counts as having arrived, and all of its accesses are done.
  bool releaseBarrier() {
    auto countOf = [&](Wave::State state) {
      return std::ranges::count(workgroup.waves, state, &Wave::state);
    };
    if (countOf(Wave::State::Stuck) != 0 || countOf(Wave::State::AtBarrier) == 0)
      return false;
    for (Wave& wave : workgroup.waves) {
      if (wave.state == Wave::State::Ended) {
        wave.timeline = {};
        continue;
      }
      wave.timeline.passBarrier();
      wave.state = Wave::State::Running;
      ++wave.registers.barriers;
      wave.clockAtBarrier = clockAt(wave, *wave.timeline.now.instruction);
      wave.lastPoll = {};
    }
    return true;
  }

  void keepRealRaces() {
    llvm::DenseSet<std::pair<const Instruction*, unsigned>> tried;
    auto matters = [&](const RacingAccess& access) {
      if (flags.contains(access.instruction))
        return false;
      if (access.writes || usedReads.contains(access.instruction))
        return true;
      if (!tried.insert({access.instruction, access.visit}).second)
        return false;
      const std::span<const Visit> path = workgroup.waves[access.wave].path;
      stepsLeft -= std::ssize(path) - access.visit;
      return reachesEffect(slice, *access.instruction, path.subspan(access.visit)) &&
             usedReads.insert(access.instruction).second;
    };
    for (const Race& race : detector.takeRaces())
      if (matters(race.first) && matters(race.second))
        result.races.push_back(race);
      else
        detector.dismiss(race);
  }

  // Instructions

  [[nodiscard]] unsigned clockAt(const Wave& wave, const Instruction& instruction) const {
    return wave.clock + function.indexOf(instruction) - function.blocks[wave.block()].first;
  }

  void runBlock(Wave& wave) {
    const std::span<const SliceStep> steps = slice.stepsOf(wave.block());
    stepsLeft -= 1 + std::ssize(steps) - wave.nextStep;
    while (wave.state == Wave::State::Running && wave.nextStep < steps.size())
      runStep(wave, steps.subspan(wave.nextStep++));
    if (wave.state == Wave::State::Running)
      leaveBlock(wave);
    else
      stepsLeft += std::ssize(steps) - wave.nextStep;
  }

  /// Runs the first of the steps that are left in the block.
  void runStep(Wave& wave, std::span<const SliceStep> rest) {
    const SliceStep& step = rest.front();
    const Instruction& instruction = *step.instruction;
    if (step.queues != 0)
      wave.timeline.count(step, slice);
    switch (step.kind) {
      using enum SliceStep::Kind;
    case Other: break;
    case Access: access(wave, step); break;
    case Wait: wave.timeline.wait(step, slice); break;
    case Barrier: meetBarrier(wave, instruction); break;
    case Obstacle: wave.state = Wave::State::Stuck; break;
    case StartsIndexing:
    case EndsIndexing: wave.registers.isIndexing = step.kind == StartsIndexing; break;
    }
    if (step.used.operands != 0)
      interpreter.execute(wave.registers, step,
                          instruction.is(Property::ChangesExec) &&
                              wantsNoLanes(wave, rest.subspan(1)));
  }

  // Barrier -1 is the workgroup's. Barrier -3 is the cluster's, and orders nothing within one
  // workgroup. The others are named barriers, which only some waves may join.
  static void meetBarrier(Wave& wave, const Instruction& instruction) {
    const bool signals = instruction.opcode().has(Trait::SignalsBarrier);
    const bool waits = instruction.opcode().has(Trait::WaitsAtBarrier);
    const std::optional<int> barrier = barrierOf(instruction);
    if (barrier == isa::kClusterBarrier)
      return;
    wave.hasWorkedInTrip = true;
    if (barrier != isa::kWorkgroupBarrier || signals == wave.timeline.isInsideBarrier()) {
      wave.state = Wave::State::Stuck;
      return;
    }
    if (signals)
      wave.timeline.signal(instruction);
    wave.timeline.now.instruction = &instruction;
    if (waits)
      wave.state = Wave::State::AtBarrier;
  }

  void access(Wave& wave, const SliceStep& step) {
    const LdsSlice::Access& access = slice.accesses[step.index];
    SeenAccess& seen = result.accesses[step.index];
    wave.hasWorkedInTrip = true;
    const WaveRegisters& registers = wave.registers;
    const LdsBytes bytes = bytesOf(interpreter, registers, access);
    if (bytes.lanes == 0) {
      if ((registers.exec | registers.execDoubt) != 0)
        seen.status = std::max(seen.status, registers.exec != 0 ? LdsStatus::UnknownAddress
                                                                : LdsStatus::UnsureLanes);
      return;
    }
    seen.status = LdsStatus::Judged;
    if (isPolling(wave, step, bytes))
      return;
    if (bytes.lanes != seen.sample.lanes &&
        std::popcount(bytes.lanes) > std::popcount(seen.sample.lanes))
      seen.sample = bytes;
    const unsigned index = &wave - workgroup.waves.data();
    const std::uint32_t limit = addressLimitOf(interpreter, registers, access, hardware);
    for (const std::int32_t offset : access.offsets) {
      const LdsBytes moved = bytes.movedBy(offset, limit);
      if (moved.lanes == 0)
        continue;
      seen.low = std::min(seen.low, moved.low);
      if (moved.high > seen.high)
        std::tie(seen.high, seen.highestWave) = std::pair(moved.high, index);
      TimedAccess& added = wave.timeline.add(access);
      added.bytes = moved;
      added.wave = index;
      added.visit = wave.path.size() - 1;
      added.clock = clockAt(wave, *step.instruction) - wave.clockAtBarrier;
      if (!wave.timeline.copies.empty())
        detector.checkOwn(wave.timeline, added);
    }
  }

  /// A wave that reads one place again and again, and branches on it, waits for a flag that another
  /// wave sets. What such a flag orders is not modelled, so the wave stops.
  bool isPolling(Wave& wave, const SliceStep& step, const LdsBytes& bytes) {
    const std::tuple poll(step.instruction, bytes.pattern, bytes.offset);
    if (step.used.operands == 0) {
      if (slice.accesses[step.index].writes)
        wave.lastPoll = {};
      return false;
    }
    if (std::exchange(wave.lastPoll, poll) != poll)
      return false;
    flags.insert(step.instruction);
    wave.state = Wave::State::Stuck;
    return true;
  }

  // Control flow

  static void enter(Wave& wave, BlockId id) {
    wave.path.push_back({id});
    wave.nextStep = 0;
    wave.visits[id] += wave.visits[id] != UINT8_MAX ? 1 : 0;
  }

  void leaveBlock(Wave& wave) {
    const BlockId id = wave.block();
    const Block& block = function.blocks[id];
    paths.see(id);
    const Exits& exits = slice.blocks[id].exits;
    std::optional<BlockId> next = exits.next;
    if (block.isCall && !stepOverCall(wave, block))
      next.reset();
    else if (exits.next && exits.taken && slice.blocks[id].isBranchInSlice)
      next = branch(wave, *exits.next, *exits.taken);
    else if (exits.next && exits.taken)
      next = skipToJoin(wave);
    if (!next || block.imprecision) {
      const bool hasEnded =
          function.lastOf(block).flow() == isa::Flow::End || wave.path.back().skipsToJoin;
      wave.state = hasEnded ? Wave::State::Ended : Wave::State::Stuck;
      return;
    }
    wave.clock += block.end - block.first;
    // Code that a wave skips counts as run, so that the clocks of all waves agree after an `if`.
    if (*next > id && next == slice.control.joinOf(id) && exits.taken)
      wave.clock += function.blocks[*next].first - block.end;
    if (*next <= id)
      wave.hasWorkedInTrip = false;
    enter(wave, *next);
    if (slice.blocks[*next].ahead.none()) {
      // The wave's path ends before this block, in which no step has been computed.
      wave.path.pop_back();
      wave.state = Wave::State::Ended;
    }
  }

  /// A callee may wait, so all accesses are taken to be done after it.
  bool stepOverCall(Wave& wave, const Block& block) {
    if (llvm::any_of(block.callees, [](const Function* callee) {
          return callee->summarized<MaySynchronize>().value;
        }))
      return false;
    for (const Function* callee : block.callees) {
      const auto& use = callee->summarized<RegisterUse>();
      if (use.mayWriteAny ||
          (callee->has(Property::ChangesExec) && !convention::isKeptBy(*callee) &&
           callee->summarized<ExecStates>().atReturn == Lanes::Some))
        return false;
      RegisterSet lost = use.written;
      std::ranges::copy(convention::clobberedBy(*callee).words, lost.words.begin());
      lost.intersect(slice.registers);
      lost.forEach([&](unsigned slot) {
        interpreter.forget(wave.registers, Slots(hardware).registerAt(slot));
      });
    }
    wave.timeline.retireAll();
    return true;
  }

  /// Whether a write of EXEC should turn off all lanes, because the branch that follows it ends a
  /// loop which has had its trips.
  [[nodiscard]] bool wantsNoLanes(const Wave& wave, std::span<const SliceStep> rest) const {
    const Block& block = function.blocks[wave.block()];
    const isa::Condition condition = function.lastOf(block).opcode().condition;
    if (!testsExec(condition) || llvm::any_of(rest, [](const SliceStep& step) {
          return step.instruction->is(Property::ChangesExec);
        }))
      return false;
    const Exits& exits = slice.blocks[wave.block()].exits;
    return exits.next && exits.taken &&
           paths.loopChoice(wave, {*exits.next, *exits.taken}) ==
               (condition == isa::Condition::Execz);
  }

  /// The block that a conditional branch leads to, or nothing if the wave cannot go on.
  std::optional<BlockId> branch(Wave& wave, BlockId next, BlockId taken) {
    const BlockId id = wave.block();
    const Instruction& instruction = function.lastOf(function.blocks[id]);
    if ((slice.blocks[next].ahead | slice.blocks[taken].ahead).none())
      return next;
    const Uniform truth = interpreter.isTaken(wave.registers, instruction);
    Fork fork{next, taken};
    if (!truth.hasDoubt()) {
      fork.truth = truth.term();
      const std::optional<bool> isTaken = paths.decide(workgroup, wave, fork);
      return isTaken ? std::optional(fork.side(*isTaken)) : std::nullopt;
    }
    return branchInDoubt(wave, fork, instruction.opcode().condition);
  }

  std::optional<BlockId> branchInDoubt(Wave& wave, const Fork& fork, isa::Condition condition) {
    const std::optional<bool> endsLoop = paths.loopChoice(wave, fork, 1);
    // A loop whose lanes are all in doubt ends as soon as it has made unknown what it writes.
    if (testsExec(condition) && endsLoop)
      return fork.side(*endsLoop);
    // A wave is taken not to leave early.
    if (!endsLoop &&
        (slice.blocks[fork.next].ahead.none() || slice.blocks[fork.taken].ahead.none()))
      return fork.side(slice.blocks[fork.next].ahead.none());
    const SkippedCode& code = skipped.try_emplace(wave.block(), slice, wave.block()).first->second;
    if (code.canBeSkipped)
      return skip(wave, code, testsExec(condition));
    if (testsExec(condition))
      return fork.side(condition == isa::Condition::Execnz);
    // All waves make the same trips through a loop that has a barrier.
    if (endsLoop && code.hasBarrier)
      return fork.side(*paths.loopChoice(wave, fork));
    return std::nullopt;
  }

  /// Goes past the code that a branch on the wave's own data chooses from. Nothing is known of
  /// which waves run that code, so what it writes is forgotten, and any waits in it are taken to be
  /// enough.
  std::optional<BlockId> skip(Wave& wave, const SkippedCode& code, bool isOnExec) {
    WaveRegisters& registers = wave.registers;
    for (const unsigned index : code.accesses)
      result.accesses[index].status =
          std::max(result.accesses[index].status, LdsStatus::UnsureLanes);
    if (code.changesCounts)
      wave.timeline.retireAll();
    const bool staysInLanes = isOnExec && !code.mayReachOtherLanes;
    for (const isa::Registers written : code.written)
      interpreter.forget(registers, written, staysInLanes ? registers.execDoubt : kAllLanes);
    if (code.changesExec && !staysInLanes)
      std::tie(registers.exec, registers.execDoubt) = std::pair(0, registers.launched);
    stepsLeft -= std::ssize(code.written) / 4;
    const std::optional<BlockId> join = skipToJoin(wave);
    if (function.summarized<ExecStates>().before(function.blocks[*join].first) != Lanes::Some)
      registers.resetExec();
    return join;
  }

  std::optional<BlockId> skipToJoin(Wave& wave) const {
    wave.path.back().skipsToJoin = true;
    return slice.control.joinOf(wave.block());
  }

  const Hardware& hardware;
  LdsSlice& slice;
  const Function& function;
  WorkgroupRun& result;
  Interpreter interpreter;
  Symbols& symbols = interpreter.symbols;
  RaceDetector detector;
  Workgroup workgroup;
  PathChooser paths;
  std::map<BlockId, SkippedCode> skipped;
  const unsigned waveCount;
  std::int64_t stepsLeft = 0;
  std::int64_t stepsInReserve = 0; ///< These are not spent on starting again from the launch.
  llvm::DenseSet<const Instruction*> usedReads; ///< The reads that are known to reach an effect.
  llvm::DenseSet<const Instruction*> flags;     ///< The reads with which a wave polls.
};

} // namespace

WorkgroupRun runWorkgroup(const Kernel& kernel, LdsSlice& slice, const WorkgroupShape& shape,
                          unsigned effort) {
  WorkgroupRun result{shape, std::vector<SeenAccess>(slice.accesses.size())};
  Runner(kernel, slice, effort, result).run();
  return result;
}

} // namespace gcnregs::analysis
