// Finds the pairs of instructions that stand too close for a row of the hazard table. From each
// instruction that can start a hazard, the paths are walked forward with the rows that are still
// open and the distance so far. The rows that count wait states close within 20 wait states, and
// share one walk. RDNA's rows stay open until something cures them, and each has a walk of its own.
// The walk is depth first, so one list can hold the instructions of the current path, which some
// rows look at.
//
// A walk that counts wait states and reaches its function's return is saved as an `OpenHazard`, and
// each caller resumes it after the call. The pairs of a function therefore do not depend on who
// calls it, and kernels can share them.

#include "analysis/timing/close_pairs.h"

#include "analysis/dataflow/walker.h"
#include "analysis/timing/sgpr_rewrites.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

#include <bit>

namespace gcnregs::analysis {
namespace {

using isa::Hazard;
using isa::HazardRow;
using isa::Hazards;
using isa::Operand;

constexpr unsigned kMostWaitStates = 20;
constexpr Operand kNoOperand{isa::Registers()};

void forEachRow(Hazards rows, auto visit) {
  for (; rows != 0; rows &= rows - 1)
    visit(isa::rowOf(static_cast<Hazard>(std::countr_zero(rows))));
}

/// Facts from the hazard table that the walks need often, each as a mask with a bit for each row.
struct RowMasks {
  RowMasks() {
    forEachRow(maskOf(Hazard::Count) - 1, [&](const HazardRow& row) {
      for (unsigned distance = 0; distance < row.needs.most; ++distance)
        open.at(distance) |= maskOf(row.hazard);
      byRegister |= row.second.takes != nullptr ? maskOf(row.hazard) : 0;
    });
  }

  /// For each distance in wait states, the rows that may need a greater distance.
  std::array<Hazards, kMostWaitStates + 1> open{};
  /// The rows that apply only if an operand of the second instruction overlaps one of the first.
  Hazards byRegister = 0;
};

const RowMasks& rowMasks() {
  static const RowMasks masks;
  return masks;
}

/// Searches backward from `first` for an instruction that arms a hazard. Some rows apply only after
/// such an instruction, and only if nothing in between has disarmed the hazard.
struct ArmingSearch {
  struct State {};
  static constexpr Direction kDirection = Direction::Backward;

  bool walk(State&, const Function& function, Instructions run) {
    for (const Instruction& earlier : llvm::reverse(run)) {
      const isa::Pair pair{
          *function.hardware, function.waveSize, first, earlier, operand, kNoOperand, {}};
      isArmed |= arming.arms(pair);
      if (isArmed || (arming.disarms != nullptr && arming.disarms(pair)))
        return false;
    }
    return true;
  }
  [[nodiscard]] bool isDone() const { return isArmed; }

  const HazardRow::Arming& arming;
  const Instruction& first;
  Operand operand;
  bool isArmed = false;
};

/// The rows that a function can have, given its wave size.
Hazards possibleRowsOf(const Function& function) {
  return function.waveSize == 64 ? ~Hazards{0} : ~isa::kOnlyInWavesOf64;
}

/// How far a path has come from the first instruction of a pair.
struct Progress {
  Hazards rows = 0; ///< The rows that are still open.
  unsigned found = 0;
  unsigned withStalls = 0;
  unsigned matrixFree = 0; ///< One more than the distance at which the matrix unit is free.
  bool hasBranched = false;
  unsigned length = 0; ///< How many instructions of `PairSearch::path` belong to this path.
};

/// A path on which some rows are still open when a function returns.
struct OpenHazard {
  Site first;
  Progress progress;
  std::vector<const Instruction*> path; ///< The instructions after `first`, up to the return.
};

/// The shortest such path for each first instruction and set of open rows.
using OpenHazards = llvm::MapVector<std::pair<const Instruction*, Hazards>, OpenHazard>;

class PairSearch {
public:
  using State = Progress;
  static constexpr Direction kDirection = Direction::Forward;
  static constexpr WalkOrder kOrder = WalkOrder::DepthFirst;

  /// If `atReturn` is given, it receives the paths that reach the function's return.
  PairSearch(const Function& function, bool countsStalls, OpenHazards* atReturn = nullptr)
      : function(function), hardware(*function.hardware), countsStalls(countsStalls),
        atReturn(atReturn) {}

  /// Adds to `pairs` the pairs for `rows` whose first instruction has this index in the block `id`.
  void searchFrom(auto& walker, BlockId id, unsigned index, Hazards rows) {
    first = &function.instructions[index];
    functionOfFirst = &function;
    if (first->form->matrixPasses != 0 && (rows & isa::kCountedInWaitStates) != 0 &&
        index + 1 < function.blocks[id].end && continuesSum(first[1]))
      return;
    firstPair = pairs.size();
    markConcerned(true);
    auto start = [&](Hazards some) {
      walker.walkFrom(function, id, index + 1, {some, 0, 0, first->form->matrixPasses});
    };
    if ((rows & isa::kCountedInWaitStates) != 0)
      start(rows & isa::kCountedInWaitStates);
    forEachRow(rows & ~isa::kCountedInWaitStates, [&](const HazardRow& row) {
      if (isArmed(row))
        start(maskOf(row.hazard));
    });
    markConcerned(false);
  }

  /// Adds to `pairs` the pairs for `rows` that complete a hazard which a callee has left open. The
  /// block `call` ends with the call.
  void resumeAfter(auto& walker, BlockId call, const OpenHazard& open, Hazards rows) {
    Progress progress = open.progress;
    progress.rows &= rows;
    if (progress.rows == 0)
      return;
    first = open.first.instruction;
    functionOfFirst = open.first.function;
    firstPair = pairs.size();
    path.assign(open.path.begin(), open.path.end());
    markConcerned(true);
    walker.walkFromReturnOf(function, call, progress);
    markConcerned(false);
  }

  bool walk(Progress& progress, const Function& current, Instructions run) {
    path.truncate(progress.length);
    for (const Instruction& next : run) {
      step(current, next, progress);
      if (progress.rows == 0)
        return false;
    }
    progress.length = path.size();
    return true;
  }

  void enterBlock(Progress& progress, const Function& owner, BlockId id) const {
    const Instruction& last = path.empty() ? *first : *path.back();
    progress.hasBranched |= owner.blocks[id].start != last.end();
  }

  static bool merge(Progress& progress, const Progress& earlier) {
    return earlier.found > progress.found || (earlier.hasBranched && !progress.hasBranched);
  }

  void pathEnds(const Progress& progress, PathEnd end) {
    if (atReturn == nullptr || end != PathEnd::Function)
      return;
    OpenHazard& known = (*atReturn)[{first, progress.rows}];
    if (known.first.instruction == nullptr || progress.found < known.progress.found)
      known = {{functionOfFirst, first}, progress, {path.begin(), path.end()}};
  }

  std::vector<ClosePair> pairs;

private:
  [[nodiscard]] bool isArmed(const HazardRow& row) const {
    if (row.arming.arms == nullptr)
      return true;
    return std::ranges::any_of(first->operands(), [&](Operand operand) {
      ArmingSearch search{row.arming, *first, operand};
      ArmingSearch::State none;
      if (!row.first.takes(*first, operand))
        return false;
      if (!row.arming.includesFirst || search.walk(none, function, {first, 1}))
        Walker(search, Calls::StepOver, &SearchBudget::of(function, "hazards"))
            .walkFrom({{&function, first}}, {});
      return search.isArmed;
    });
  }

  void markConcerned(bool value) {
    for (unsigned bits = first->form->hazardOperands; bits != 0; bits &= bits - 1) {
      const isa::Registers registers = first->operandAt(std::countr_zero(bits)).registers;
      concerned.assign(slotOf(registers), registers.count, value);
    }
  }

  /// Whether `next` is the same matrix instruction as `first`, and only accumulates into the same
  /// result. Most matrix code consists of such chains.
  [[nodiscard]] bool continuesSum(const Instruction& next) const {
    const isa::Registers sum = first->result();
    return next.form == first->form && next.result() == sum && next.source(2).registers == sum &&
           !next.source(0).registers.overlaps(sum) && !next.source(1).registers.overlaps(sum) &&
           first->source(2).registers == sum && first->form->matrixPasses > 2 &&
           !first->opcode().has(isa::Trait::HasF64Inputs);
  }

  void step(const Function& current, const Instruction& next, Progress& progress) {
    const isa::Form& form = *next.form;
    const bool countsStates = (progress.rows & isa::kCountedInWaitStates) != 0;
    if (countsStates && form.matrixPasses != 0) {
      if (continuesSum(next)) {
        progress.rows = 0;
        return;
      }
      progress.withStalls = std::max(progress.withStalls + 1, progress.matrixFree) - 1;
      progress.matrixFree = progress.withStalls + 1 + form.matrixPasses;
    }
    if (Hazards rows = progress.rows & form.endsHazards; rows != 0) {
      if (!namesAnyOf(next, concerned))
        rows &= ~masks.byRegister;
      isCuredByPadding = false;
      forEachRow(rows, [&](const HazardRow& row) { examine(row, {&current, &next}, progress); });
      // The fix for a pair that was just recorded goes before this instruction. For an RDNA hazard,
      // that fix also protects the later instructions, so the path ends here.
      if (isCuredByPadding && !countsStates) {
        progress.rows = 0;
        return;
      }
    }
    const unsigned distance =
        countsStates ? isa::waitStatesOf(next, hardware) : progressOfCure(next, progress.rows);
    progress.found += distance;
    progress.withStalls += distance;
    const unsigned counted = countsStalls ? progress.withStalls : progress.found;
    progress.rows &= masks.open[std::min(counted, kMostWaitStates)];
    if (counted >= first->form->hazardReach || !next.isUnderstood())
      progress.rows = 0;
    path.push_back(&next);
  }

  /// How much distance `next` adds for the single RDNA row that is being followed. An instruction
  /// that cures the hazard outright counts as `kMostWaitStates`.
  [[nodiscard]] unsigned progressOfCure(const Instruction& next, Hazards row) const {
    const HazardRow::Cure& cure = isa::rowOf(static_cast<Hazard>(std::countr_zero(row))).cure;
    const bool isItsWait = cure.depctr != 0 && next.opcode().waitKind == isa::WaitKind::Alu &&
                           (next.immediate & ~cure.depctr) == 0;
    if (isItsWait || (cure.ends != nullptr && cure.ends(pairWith(next, kNoOperand, kNoOperand))))
      return kMostWaitStates;
    if (cure.counts != nullptr)
      return cure.counts(next) ? 1 : 0;
    // Before gfx11, `v_nop` does not count towards a cure for which the row names a specific
    // instruction.
    const bool isIdle = !cure.instruction.empty() && next.opcode().has(isa::Trait::IsVectorNop) &&
                        hardware.generation < 11;
    return cure.countsValu && isa::isValu(next) && !isIdle ? 1 : 0;
  }

  [[nodiscard]] isa::Pair pairWith(const Instruction& second, Operand own, Operand its) const {
    return {hardware, function.waveSize, *first, second, own, its, path};
  }

  /// Whether the instructions on the current path after `first` have overwritten all of
  /// `registers`.
  [[nodiscard]] bool areOverwritten(isa::Registers registers) const {
    for (unsigned index = 0; index < registers.count; ++index)
      if (llvm::none_of(path, [&](const Instruction* other) {
            return other->writes().overlap(registers.at(index));
          }))
        return false;
    return true;
  }

  void examine(const HazardRow& row, Site second, const Progress& progress) {
    const Instruction& next = *second.instruction;
    auto consider = [&](Operand own, Operand its, isa::Registers registers) {
      const unsigned needed =
          row.needs.of != nullptr ? row.needs.of(pairWith(next, own, its)) : row.needs.most;
      assert(needed <= row.needs.most);
      if (needed > (countsStalls ? progress.withStalls : progress.found))
        record({row.hazard,
                {functionOfFirst, first},
                second,
                registers,
                needed,
                progress.found,
                progress.withStalls,
                progress.hasBranched});
    };
    if (row.first.takes == nullptr)
      return consider(kNoOperand, kNoOperand, isa::Registers());
    for (unsigned bits = first->form->hazardOperands; bits != 0; bits &= bits - 1) {
      const Operand own = first->operandAt(std::countr_zero(bits));
      if (row.second.takes == nullptr && row.first.takes(*first, own))
        return consider(own, kNoOperand, own.registers);
      if (row.second.takes == nullptr)
        continue;
      for (const Operand its : next.operands())
        if (own.registers.overlaps(its.accessed()) && halvesOverlap(own.half, its.half) &&
            row.first.takes(*first, own) && row.second.takes(next, its))
          consider(own, its, own.registers.common(its.accessed()));
    }
  }

  /// Whether the instruction at `position` in `path` is a scalar instruction that reads what a
  /// recent VALU instruction wrote.
  [[nodiscard]] bool readsValuResult(size_t position) const {
    constexpr size_t kRecent = 4;
    auto feeds = [&](const Instruction* writer) {
      return isa::isValu(*writer) && std::ranges::any_of(writer->writes(), [&](Operand operand) {
               return path[position]->reads().overlap(operand.registers);
             });
    };
    return path[position]->opcode().unit == isa::Unit::Scalar &&
           (llvm::any_of(
                llvm::ArrayRef(functionOfFirst->instructions.data(), first + 1).take_back(kRecent),
                [&](const Instruction& earlier) { return feeds(&earlier); }) ||
            llvm::any_of(llvm::ArrayRef(path).take_front(position), feeds));
  }

  /// Adds a pair to `pairs`. If the same two instructions already form a pair for this hazard, by
  /// another path or operand, only the graver pair is kept, which is mostly the one that lacks more
  /// wait states.
  void record(ClosePair pair) {
    for (size_t position = 0; position < path.size(); ++position) {
      const isa::Opcode& opcode = path[position]->opcode();
      if (opcode.waitKind == isa::WaitKind::Nop)
        pair.nop = path[position];
      else if (opcode.waitKind != isa::WaitKind::None && opcode.waitKind != isa::WaitKind::Alu)
        pair.mayTakeLonger = true;
      pair.mayTakeLonger |= opcode.has(isa::Trait::WaitsAtBarrier);
      if ((maskOf(pair.hazard) & isa::kCountedInWaitStates) != 0)
        pair.readsValuResult |= readsValuResult(position);
    }
    pair.isOverwritten = pair.registers.count != 0 && areOverwritten(pair.registers);
    isCuredByPadding |= !pair.isOverwritten || !rowOf(pair.hazard).cure.countsValu;
    auto gravityOf = [](const ClosePair& one) {
      return std::tuple(!one.isOverwritten, one.needed - one.found, !one.mayTakeLonger);
    };
    for (ClosePair& known : llvm::drop_begin(pairs, firstPair))
      if (known.hazard == pair.hazard && known.second.instruction == pair.second.instruction) {
        known = gravityOf(pair) > gravityOf(known) ? pair : known;
        return;
      }
    pairs.push_back(pair);
  }

  const RowMasks& masks = rowMasks();
  const Function& function;
  const Hardware& hardware;
  const bool countsStalls;
  OpenHazards* const atReturn;
  const Instruction* first = nullptr;
  const Function* functionOfFirst = nullptr; ///< This is a callee if the walk was resumed.
  RegisterSet concerned; ///< The registers of `first` that can take part in a hazard.
  /// The index in `pairs` of the earliest pair that starts at the instruction `first`.
  size_t firstPair = 0;
  /// True if the latest step has recorded a pair whose fix would end the hazard for the rest of the
  /// path.
  bool isCuredByPadding = false;
  llvm::SmallVector<const Instruction*, 64> path; ///< The instructions after `first`, so far.
};

/// Searches backward from a return for the instructions that are close enough to it for a row that
/// counts wait states.
struct TailSearch {
  using State = unsigned; ///< The number of instructions that follow, up to the return.
  static constexpr Direction kDirection = Direction::Backward;

  bool walk(unsigned& distance, const Function&, Instructions run) {
    for (const Instruction& earlier : llvm::reverse(run)) {
      if (distance++ > kMostWaitStates)
        return false;
      found.insert(&earlier);
    }
    return true;
  }
  static bool merge(unsigned distance, unsigned earlier) { return distance < earlier; }

  llvm::SetVector<const Instruction*> found;
};

/// The hazards that a function or its callees leave open at the function's return.
struct OpenAtReturn : OpenHazards {
  explicit OpenAtReturn(const Function& function);
};

/// Follows the `wanted` hazards that the callees of `function` leave open.
void resumeAfterCalls(const Function& function, PairSearch& search, Walker<PairSearch>& walker,
                      Hazards wanted) {
  for (const BlockId id : function.calls)
    for (const Function* callee : function.blocks[id].callees)
      if (!function.recursesInto(*callee))
        for (const auto& [key, open] : callee->summarized<OpenAtReturn>())
          search.resumeAfter(walker, id, open, wanted);
}

OpenAtReturn::OpenAtReturn(const Function& function) {
  if (function.returningBlocks.empty())
    return;
  SearchBudget& budget = SearchBudget::of(function, "hazards");
  TailSearch tail;
  Walker backward(tail, Calls::StepOver, &budget);
  for (const BlockId id : function.returningBlocks)
    backward.walkFrom(function, id, function.blocks[id].end, 0);
  const Hazards wanted = isa::kCountedInWaitStates & possibleRowsOf(function);
  PairSearch search(function, false, this);
  Walker walker(search, Calls::Follow, &budget);
  for (const Instruction* first : tail.found)
    if (const Site site{&function, first}; (first->form->startsHazards & wanted) != 0)
      search.searchFrom(walker, site.block(), site.index(), first->form->startsHazards & wanted);
  resumeAfterCalls(function, search, walker, wanted);
}

} // namespace

std::vector<ClosePair> findClosePairs(const Function& function, Hazards wanted, bool countsStalls) {
  wanted &= function.endsHazards & possibleRowsOf(function);
  // Nearly every scalar write would start a long walk for this row, so a quicker pass goes first.
  if (constexpr Hazards kRewrite = maskOf(Hazard::SgprRewriteThenRead);
      (wanted & kRewrite) != 0 && !mayReadRewrittenSgpr(function))
    wanted &= ~kRewrite;
  if (wanted == 0)
    return {};
  PairSearch search(function, countsStalls);
  Walker walker(search, Calls::Follow, &SearchBudget::of(function, "hazards"));
  const auto& open = rowMasks().open;
  for (BlockId id = 0; id < function.blocks.size(); ++id) {
    const Block& block = function.blocks[id];
    // Most rows need only a few wait states. `ahead` holds the rows that each of the next five
    // instructions can complete, which often shows that no walk is needed.
    std::array<Hazards, 5> ahead;
    ahead.fill(wanted);
    for (unsigned index = block.end; index-- > block.first;) {
      const isa::Form& form = *function.instructions[index].form;
      const Hazards near = ahead[0] | (ahead[1] & open[1]) | (ahead[2] & open[2]) |
                           (ahead[3] & open[3]) | (ahead[4] & open[4]) | open[5] |
                           ~isa::kCountedInWaitStates;
      if (const Hazards rows = form.startsHazards & wanted & near)
        search.searchFrom(walker, id, index, rows);
      ahead = {form.endsHazards, ahead[0], ahead[1], ahead[2], ahead[3]};
    }
  }
  return std::move(search.pairs);
}

std::vector<ClosePair> findPairsAcrossReturns(const Function& function, Hazards wanted,
                                              bool countsStalls) {
  wanted &= function.endsHazards & isa::kCountedInWaitStates;
  if (wanted == 0 || function.calls.empty())
    return {};
  PairSearch search(function, countsStalls);
  Walker walker(search, Calls::Follow, &SearchBudget::of(function, "hazards"));
  resumeAfterCalls(function, search, walker, wanted);
  for (ClosePair& pair : search.pairs)
    pair.crossesReturn = true;
  return std::move(search.pairs);
}

Hazards paddedRowsOf(const Function& function) {
  constexpr unsigned kScalarFields = isa::kSaSdst | isa::kVaVcc | isa::kVaSdst;
  Hazards padded = 0;
  const Instructions all = function.instructions;
  for (size_t index = 1; index + 1 < all.size(); ++index) {
    const isa::WaitKind kind = all[index].opcode().waitKind;
    if (kind != isa::WaitKind::Nop && kind != isa::WaitKind::Alu)
      continue;
    const Instruction& before = all[index - 1];
    const Instruction& after = all[index + 1];
    const Hazards rows = kind == isa::WaitKind::Nop
                             ? before.form->startsHazards & isa::kCountedInWaitStates
                             : ~isa::kCountedInWaitStates;
    forEachRow(rows & after.form->endsHazards & ~padded, [&](const HazardRow& row) {
      auto isShared = [&](Operand its) {
        return row.second.takes(after, its) && before.writes().overlap(its.registers);
      };
      const bool isCure =
          kind == isa::WaitKind::Nop
              ? row.second.takes == nullptr || std::ranges::any_of(after.operands(), isShared)
              : row.cure.depctr != 0 &&
                    ((all[index].immediate | row.cure.depctr) & kScalarFields) != kScalarFields;
      padded |= isCure ? maskOf(row.hazard) : 0;
    });
  }
  return padded;
}

} // namespace gcnregs::analysis
