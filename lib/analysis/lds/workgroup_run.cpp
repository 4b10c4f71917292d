// Takes the waves of a workgroup through the slice. Each wave runs until it waits at a barrier,
// then the accesses of that round are compared, and all go on. Barriers are paired by their count,
// since waves may meet at different instructions.
//
// A branch on an argument gets an outcome when the first wave comes to it, and that assumption
// binds all waves from then on. The run takes the side with more LDS code that it has not seen, and
// goes round each loop twice. If the other side has such code too, a copy of the workgroup is put
// aside, and is taken up after this path has ended. All paths share one budget of steps.
//
// The run never takes a path that it has reason to doubt. It skips the code that a wave's own data
// chooses from, and it stops at any synchronisation that is not modelled.

#include "analysis/lds/workgroup_run.h"

#include "analysis/cfg/calling_convention.h"
#include "analysis/cfg/edges.h"
#include "analysis/cfg/loops.h"
#include "analysis/dataflow/register_use.h"
#include "analysis/lds/race_detector.h"
#include "analysis/lds/unused_reads.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::analysis {
namespace {

using isa::Property;
using isa::Trait;
using Addressing = isa::LdsAccess::Addressing;

// The budget of a run, in steps for each wave. A step is an instruction of the slice, or a block.
constexpr std::int64_t kStepsPerKernel = 1000;
constexpr std::int64_t kStepsPerInstruction = 2;
constexpr unsigned kMostPaths = 12;
/// A path goes on for this many rounds after the last new landmark that it can reach, so that a
/// loop gets its second trip.
constexpr unsigned kRoundsAfterLastLandmark = 6;

constexpr auto kStridedLanes = [] {
  std::array<LanePattern, 3> patterns{};
  for (const unsigned stride : {4, 16}) {
    LanePattern& pattern = patterns.at(stride / 16 + 1);
    for (unsigned lane = 0; lane < kLaneCount; ++lane)
      pattern.highest = static_cast<std::int32_t>(pattern.words.at(lane) = stride * lane);
  }
  return patterns;
}();

/// The addresses of lanes that are 0, 4 or 16 bytes apart.
const LanePattern& patternOfStride(unsigned stride) {
  return kStridedLanes.at(stride == 0 ? 0 : (stride / 16) + 1);
}

/// Whether a function or its callees may take part in a barrier.
struct MaySynchronize {
  explicit MaySynchronize(const Function& function)
      : value(function.has(Property::IsBarrier) || function.has(Property::NotUnderstood)) {
    for (const Block& block : function.blocks)
      value |=
          block.imprecision || llvm::any_of(block.callees, [&](const Function* callee) {
            return function.recursesInto(*callee) || callee->summarized<MaySynchronize>().value;
          });
  }
  bool value;
};

struct Wave {
  enum class State : std::uint8_t { Running, AtBarrier, Ended, Stuck };

  WaveRegisters registers;
  Timeline timeline = {};
  State state = State::Running;
  std::vector<BlockId> path = {};        ///< The blocks that it has entered. It is in the last.
  unsigned nextStep = 0;                 ///< An index in the steps of that block.
  std::vector<std::uint8_t> visits = {}; ///< How often it has entered each block.
  unsigned clockAtBarrier = 0;
  unsigned backJumps = 0;
  bool hasWorkedInTrip = false; ///< It has met a landmark since its last backward jump.
  /// The last read of LDS that the slice used, and its address, if the wave has not written since.
  std::tuple<const Instruction*, const LanePattern*, std::uint32_t> lastPoll = {};
};

/// A branch that had no outcome yet, at one visit of its block.
struct Choice {
  BlockId block = 0;
  unsigned visit = 0;
  bool isTaken = false;
};

struct Workgroup {
  std::vector<Wave> waves;
  std::vector<Choice> choices = {};
};

/// A path that was put aside.
struct Alternative {
  Workgroup workgroup;
  std::vector<Symbols::Fact> assumptions;
  Landmarks goal; ///< What this path can reach, and the one that was taken instead cannot.
};

class Runner {
public:
  Runner(const Kernel& kernel, LdsSlice& slice, unsigned effort, WorkgroupRun& result)
      : kernel(kernel), hardware(kernel.processor()), slice(slice), function(slice.function),
        result(result), interpreter(kernel, slice, result.shape, result.patterns),
        pathsLeft(effort * kMostPaths), unseen(slice.blocks[function.entries.front()].ahead) {
    const unsigned waves = llvm::divideCeil(result.shape.size(), kernel.waveSize);
    stepsLeft = std::int64_t{effort} * waves *
                (kStepsPerKernel + (kStepsPerInstruction * std::ssize(function.instructions)));
    for (unsigned index = 0; index < waves; ++index) {
      Wave& wave = workgroup.waves.emplace_back(Wave{interpreter.launch(index)});
      wave.visits.resize(function.blocks.size());
      enter(wave, function.entries.front());
    }
  }

  void run() {
    do {
      runPath();
      keepRealRaces();
    } while (takeUpAlternative());
  }

private:
  void runPath() {
    llvm::SmallVector<const Timeline*, 16> timelines;
    for (const Wave& wave : workgroup.waves)
      timelines.push_back(&wave.timeline);
    for (unsigned idleRounds = 0; idleRounds < kRoundsAfterLastLandmark;) {
      const Landmarks unseenBefore = unseen;
      for (Wave& wave : workgroup.waves)
        while (wave.state == Wave::State::Running)
          runBlock(wave);
      if (timelines.size() > 1)
        detector.checkRound(timelines);
      stepsLeft -= std::exchange(detector.work, 0);
      if (!releaseBarrier())
        return;
      const bool hasMoreAhead = llvm::any_of(workgroup.waves, [&](const Wave& wave) {
        return (slice.blocks[wave.path.back()].ahead & unseen).any();
      });
      idleRounds = hasMoreAhead || unseen != unseenBefore ? 0 : idleRounds + 1;
    }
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
      wave.backJumps = 0;
      wave.lastPoll = {};
    }
    return true;
  }

  bool takeUpAlternative() {
    auto gainOf = [&](const Alternative& alternative) {
      return (alternative.goal & unseen).count();
    };
    const auto best = std::ranges::max_element(alternatives, {}, gainOf);
    if (--pathsLeft == 0 || stepsLeft <= 0 || best == alternatives.end() || gainOf(*best) == 0)
      return false;
    workgroup = std::move(best->workgroup);
    symbols.restore(best->assumptions);
    alternatives.erase(best);
    return true;
  }

  void keepRealRaces() {
    auto matters = [&](const RacingAccess& access) {
      if (flags.contains(access.instruction))
        return false;
      if (access.writes || usedReads.contains(access.instruction))
        return true;
      const std::span<const BlockId> path = workgroup.waves[access.wave].path;
      stepsLeft -= std::ssize(path) - access.visit;
      return reachesEffect(function, *access.instruction, path.subspan(access.visit)) &&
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
    return wave.registers.clock + function.indexOf(instruction) -
           function.blocks[wave.path.back()].first;
  }

  void runBlock(Wave& wave) {
    const std::span<const SliceStep> steps = slice.stepsOf(wave.path.back());
    while (wave.state == Wave::State::Running && wave.nextStep < steps.size())
      runStep(wave, steps.subspan(wave.nextStep++));
    if (wave.state != Wave::State::Running)
      return;
    stepsLeft -= 1 + std::ssize(steps);
    if (stepsLeft <= 0)
      wave.state = Wave::State::Stuck;
    else
      leaveBlock(wave);
  }

  /// Runs the first of the steps that are left in the block.
  void runStep(Wave& wave, std::span<const SliceStep> rest) {
    const SliceStep& step = rest.front();
    const Instruction& instruction = *step.instruction;
    if (instruction.form->queues != 0)
      wave.timeline.count(instruction, slice.queues, hardware);
    if (instruction.is(Property::TouchesLds))
      access(wave, step);
    else if (instruction.is(Property::Waits))
      wave.timeline.wait(instruction, slice.queues, hardware);
    else if (instruction.is(Property::IsBarrier))
      meetBarrier(wave, instruction);
    else if (!instruction.isUnderstood() || instruction.is(Property::SkipsVectors))
      wave.state = Wave::State::Stuck;
    else if (instruction.opcode().has(Trait::EndsIndexing))
      wave.registers.isIndexing = false;
    else if (instruction.opcode().has(Trait::WritesAnyVgpr) && !isValu(instruction))
      wave.registers.isIndexing = true;
    if (step.results != 0)
      interpreter.execute(wave.registers, step,
                          instruction.is(Property::ChangesExec) &&
                              wantsNoLanes(wave, rest.subspan(1)));
  }

  // Barrier -1 is the workgroup's. Barrier -3 is the cluster's, and orders nothing within one
  // workgroup. The others are named barriers, which only some waves may join.
  void meetBarrier(Wave& wave, const Instruction& instruction) {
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

  /// The address of each lane that takes part in an access, without the instruction's offsets.
  LaneValue addressOf(const Wave& wave, const LdsSlice::Access& access) {
    const unsigned slot = slotOf(access.address);
    auto scalarAt = [&](unsigned index) {
      return interpreter.scalarAt(wave.registers, slot + index);
    };
    LaneValue address;
    if (access.addressing == Addressing::Vector)
      address = interpreter.vectorAt(wave.registers, slot);
    else if (access.addressing == Addressing::Lanes)
      address = {scalarAt(0), &patternOfStride(access.laneStride), kAllLanes};
    else if (access.addressing == Addressing::Tensor && symbols.resolve(scalarAt(0)).is(1))
      address = {scalarAt(1), nullptr, 1};
    address.shared = symbols.settle(address.shared);
    if (address.pattern == nullptr)
      address.pattern = &patternOfStride(0);
    return address.shared.isSure() ? address : LaneValue();
  }

  /// The end of the addresses at which an access does anything. Before gfx9, M0 may lower it.
  std::uint32_t limitOf(const Wave& wave, const LdsSlice::Access& access) {
    if (hardware.generation >= 9 || access.addressing != Addressing::Vector)
      return hardware.maxLdsPerWorkgroup;
    const Uniform bound =
        symbols.resolve(interpreter.scalarAt(wave.registers, slotOf(isa::Special::M0)));
    return bound.isSure() ? std::min(bound.offset, hardware.maxLdsPerWorkgroup)
                          : hardware.maxLdsPerWorkgroup;
  }

  /// Fills in the range of the bytes, and drops the lanes past `limit`. Code switches lanes off by
  /// giving them such addresses.
  static void findRange(LdsBytes& bytes, std::uint32_t limit) {
    const std::int64_t offset = static_cast<std::int32_t>(bytes.offset);
    std::int64_t low = offset + bytes.pattern->lowest;
    std::int64_t high = offset + bytes.pattern->highest + bytes.width;
    const bool isWhole = bytes.lanes == kAllLanes ||
                         (bytes.lanes == ~0U && bytes.addressOf(31) == bytes.addressOf(63));
    if (!isWhole || low < 0 || high > limit) {
      low = limit;
      high = 0;
      for (LaneMask rest = bytes.lanes; rest != 0; rest &= rest - 1) {
        const std::int64_t address = bytes.addressOf(std::countr_zero(rest));
        if (address + bytes.width > limit) {
          bytes.lanes &= ~(rest & -rest);
          continue;
        }
        low = std::min(low, address);
        high = std::max(high, address + bytes.width);
      }
    }
    bytes.low = low;
    bytes.high = high;
  }

  void access(Wave& wave, const SliceStep& step) {
    const LdsSlice::Access& access = slice.accesses[step.access];
    SeenAccess& seen = result.accesses[step.access];
    wave.hasWorkedInTrip = true;
    const WaveRegisters& registers = wave.registers;
    const LaneMask on =
        access.addressing == Addressing::Tensor ? 1 : registers.exec & ~registers.execDoubt;
    if (on == 0) {
      if (registers.execDoubt != 0)
        seen.status = std::max(seen.status, LdsStatus::UnsureLanes);
      return;
    }
    const LaneValue address = addressOf(wave, access);
    const LaneMask lanes = on & address.known;
    seen.status = std::max(seen.status, lanes != 0 ? LdsStatus::Judged : LdsStatus::UnknownAddress);
    if (lanes == 0 || isPolling(wave, step, address))
      return;
    if (lanes != seen.sample.lanes && std::popcount(lanes) > std::popcount(seen.sample.lanes))
      seen.sample = {address.pattern, address.shared.offset, access.bytes, lanes};
    const unsigned index = &wave - workgroup.waves.data();
    for (const std::int32_t offset : access.offsets) {
      TimedAccess timed{{step.instruction, index, access.writes, access.queue},
                        {address.pattern, address.shared.offset + offset, access.bytes, lanes},
                        access.isAtomic};
      findRange(timed.bytes, limitOf(wave, access));
      if (timed.bytes.lanes == 0)
        continue;
      seen.low = std::min(seen.low, timed.bytes.low);
      if (timed.bytes.high > seen.high)
        std::tie(seen.high, seen.highestWave) = std::pair(timed.bytes.high, index);
      timed.visit = wave.path.size() - 1;
      timed.clock = clockAt(wave, *step.instruction) - wave.clockAtBarrier;
      timed.backJumps = wave.backJumps;
      const TimedAccess& added = wave.timeline.add(timed);
      if (!wave.timeline.copies.empty())
        detector.checkOwn(wave.timeline, added);
    }
  }

  /// A wave that reads one place again and again, and branches on it, waits for a flag that another
  /// wave sets. What such a flag orders is not modelled, so the wave stops.
  bool isPolling(Wave& wave, const SliceStep& step, const LaneValue& address) {
    const std::tuple poll(step.instruction, address.pattern, address.shared.offset);
    if (step.results == 0) {
      if (slice.accesses[step.access].writes)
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

  void enter(Wave& wave, BlockId id) {
    const LdsSlice::BlockFacts& facts = slice.blocks[id];
    wave.path.push_back(id);
    wave.nextStep = 0;
    wave.visits[id] += wave.visits[id] != UINT8_MAX ? 1 : 0;
    for (unsigned bit = facts.firstLandmark; bit < facts.endLandmark; ++bit)
      unseen.reset(bit);
  }

  void leaveBlock(Wave& wave) {
    const BlockId id = wave.path.back();
    const Block& block = function.blocks[id];
    const Exits exits = exitsOf(function, block);
    std::optional<BlockId> next = exits.next;
    if (block.isCall && !stepOverCall(wave, block))
      next.reset();
    else if (exits.next && exits.taken)
      next = branch(wave, *exits.next, *exits.taken);
    if (!next || block.imprecision) {
      wave.state =
          function.lastOf(block).flow() == isa::Flow::End ? Wave::State::Ended : Wave::State::Stuck;
      return;
    }
    wave.registers.clock += block.end - block.first;
    if (*next <= id) {
      ++wave.backJumps;
      wave.hasWorkedInTrip = false;
    }
    enter(wave, *next);
    if (slice.blocks[*next].ahead.none()) {
      // The wave's path ends before this block, in which no step has been computed.
      wave.path.pop_back();
      wave.state = Wave::State::Ended;
    }
  }

  /// A callee may wait, so all accesses are taken to be done after it.
  bool stepOverCall(Wave& wave, const Block& block) {
    for (const Function* callee : block.callees) {
      if (callee->summarized<MaySynchronize>().value)
        return false;
      const auto& use = callee->summarized<RegisterUse>();
      if (use.mayWriteAny ||
          (callee->has(Property::ChangesExec) && !convention::isKeptBy(*callee) &&
           callee->summarized<ExecStates>().atReturn == Lanes::Some))
        return false;
      RegisterSet lost = use.written;
      std::ranges::copy(convention::clobberedBy(*callee).words, lost.words.begin());
      lost.intersect(slice.registers);
      lost.forEach([&](unsigned slot) {
        interpreter.forget(wave.registers, Slots(hardware).registerAt(slot),
                           function.lastOf(block));
      });
    }
    wave.timeline.retireAll();
    return true;
  }

  /// Whether a branch that may leave a loop should be taken. The result is empty for other
  /// branches.
  [[nodiscard]] std::optional<bool> loopChoice(const Wave& wave, BlockId next,
                                               BlockId taken) const {
    const Loops& loops = function.cached<Loops>();
    if (loops.depthOf(next) == loops.depthOf(taken))
      return std::nullopt;
    const BlockId id = wave.path.back();
    // A test at the top of a loop runs once more than the body.
    const bool staysIn = wave.visits[id] < (wave.hasWorkedInTrip ? 2 : 3);
    if (std::min(loops.depthOf(next), loops.depthOf(taken)) >= loops.depthOf(id))
      return std::nullopt;
    return staysIn == (loops.depthOf(taken) > loops.depthOf(next));
  }

  /// Whether a write of EXEC should turn off all lanes, because the branch that follows it ends a
  /// loop which has had its trips.
  [[nodiscard]] bool wantsNoLanes(const Wave& wave, std::span<const SliceStep> rest) const {
    const Block& block = function.blocks[wave.path.back()];
    const isa::Condition condition = function.lastOf(block).opcode().condition;
    if ((condition != isa::Condition::Execz && condition != isa::Condition::Execnz) ||
        llvm::any_of(rest, [](const SliceStep& step) {
          return step.instruction->is(Property::ChangesExec);
        }))
      return false;
    const Exits exits = exitsOf(function, block);
    return exits.next && exits.taken &&
           loopChoice(wave, *exits.next, *exits.taken) == (condition == isa::Condition::Execz);
  }

  /// The block that a conditional branch leads to, or nothing if the wave cannot go on.
  std::optional<BlockId> branch(Wave& wave, BlockId next, BlockId taken) {
    const BlockId id = wave.path.back();
    const Instruction& instruction = function.lastOf(function.blocks[id]);
    if ((slice.blocks[next].ahead | slice.blocks[taken].ahead).none())
      return next;
    const Uniform truth = interpreter.isTaken(wave.registers, instruction);
    if (wave.registers.execDoubt == 0 && symbols.has(truth, Symbols::kVaries))
      return skipRegion(wave);
    if (truth.isKnown()) {
      // Code that a guess has left without lanes still runs, so that what it writes becomes
      // unknown.
      const bool runsAnyway = truth.doubt != 0 &&
                              instruction.opcode().condition == isa::Condition::Execz &&
                              !loopChoice(wave, next, taken);
      return truth.offset != 0 && !runsAnyway ? taken : next;
    }
    return choose(wave, truth, next, taken);
  }

  std::optional<BlockId> choose(Wave& wave, Uniform truth, BlockId next, BlockId taken) {
    const BlockId id = wave.path.back();
    const auto earlier = llvm::find_if(llvm::reverse(workgroup.choices), [&](const Choice& choice) {
      return choice.block == id && choice.visit == wave.visits[id];
    });
    const bool isFirst = earlier == workgroup.choices.rend();
    bool isTaken = isFirst
                       ? loopChoice(wave, next, taken).value_or(promiseOf(taken) > promiseOf(next))
                       : earlier->isTaken;
    stepsLeft -= 8;
    if (isFirst)
      putAside(wave, truth, !isTaken, isTaken ? next : taken, isTaken ? taken : next);
    if (!symbols.assume(truth, isTaken) && !symbols.assume(truth, isTaken = !isTaken))
      return std::nullopt;
    if (isFirst)
      workgroup.choices.push_back({id, wave.visits[id], isTaken});
    return isTaken ? taken : next;
  }

  [[nodiscard]] Landmarks unseenIn(BlockId id) const {
    Landmarks own;
    for (unsigned bit = slice.blocks[id].firstLandmark; bit < slice.blocks[id].endLandmark; ++bit)
      own[bit] = unseen[bit];
    return own;
  }

  /// How much a run gains by going to a block. Within a loop, both sides of a branch reach the same
  /// code, and the block's own landmarks decide.
  [[nodiscard]] std::tuple<size_t, bool, bool> promiseOf(BlockId id) const {
    return {(slice.blocks[id].ahead & unseen).count(), unseenIn(id).any(),
            slice.blocks[id].ahead.any()};
  }

  /// Keeps a copy of the workgroup in which the branch has the given outcome, and leads to `side`.
  void putAside(const Wave& wave, Uniform truth, bool isTaken, BlockId side, BlockId chosenSide) {
    const Landmarks goal =
        (slice.blocks[side].ahead & unseen & ~slice.blocks[chosenSide].ahead) | unseenIn(side);
    const size_t count = symbols.assumptions().size();
    if (goal.none() || pathsLeft <= 1 || alternatives.size() >= 4 * pathsLeft ||
        !symbols.assume(truth, isTaken))
      return;
    Alternative& alternative = alternatives.emplace_back(
        Alternative{workgroup, {symbols.assumptions().begin(), symbols.assumptions().end()}, goal});
    alternative.workgroup.choices.push_back(
        {wave.path.back(), wave.visits[wave.path.back()], isTaken});
    symbols.retract(count);
    stepsLeft -= 32 * std::ssize(workgroup.waves);
  }

  /// Goes past the code that a branch on the wave's own data chooses from. Nothing is known of
  /// which waves run that code, so what it writes is forgotten, and any waits in it are taken to be
  /// enough.
  std::optional<BlockId> skipRegion(Wave& wave) {
    const std::optional<BranchRegion> region = regionOf(function, wave.path.back());
    if (!region)
      return std::nullopt;
    for (const BlockId id : region->blocks) {
      for (const SliceStep& step : slice.stepsOf(id)) {
        const Instruction& instruction = *step.instruction;
        if (instruction.is(Property::IsBarrier) || !instruction.isUnderstood())
          return std::nullopt;
        if (instruction.is(Property::Waits) || (instruction.form->queues & slice.queues) != 0)
          wave.timeline.retireAll();
        if (instruction.is(Property::ChangesExec))
          wave.registers.execDoubt = RegisterSet::ones(kernel.waveSize);
        for (const isa::Operand operand : instruction.writes())
          interpreter.forget(wave.registers, operand.registers, instruction);
        --stepsLeft;
      }
    }
    return region->join;
  }

  const Kernel& kernel;
  const Hardware& hardware;
  LdsSlice& slice;
  const Function& function;
  WorkgroupRun& result;
  Interpreter interpreter;
  Symbols& symbols = interpreter.symbols;
  RaceDetector detector;
  Workgroup workgroup;
  std::vector<Alternative> alternatives;
  std::int64_t stepsLeft = 0;
  unsigned pathsLeft;
  Landmarks unseen;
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
