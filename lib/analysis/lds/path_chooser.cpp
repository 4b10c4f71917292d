// A branch on an argument gets an outcome when the first wave comes to it, and that assumption
// binds all waves from then on. The run takes the side with more LDS code that it has not seen, and
// goes round each loop twice. If the other side has such code too, a copy of the workgroup is put
// aside, and is taken up after this path has ended.
//
// An early assumption may also decide a later branch, and so cut off the code behind that. The path
// to such code starts again at the launch, with only those assumptions that do not stand in its
// way.

#include "analysis/lds/path_chooser.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::analysis {

PathChooser::PathChooser(const LdsSlice& slice, Symbols& symbols, unsigned mostPaths)
    : unseen(slice.blocks[slice.function.entries.front()].ahead), slice(slice),
      loops(slice.function.cached<Loops>()), symbols(symbols), pathsLeft(mostPaths - 1) {}

std::optional<bool> PathChooser::loopChoice(const Wave& wave, const Fork& fork,
                                            unsigned trips) const {
  const unsigned nextDepth = loops.depthOf(fork.next);
  const unsigned takenDepth = loops.depthOf(fork.taken);
  if (nextDepth == takenDepth || std::min(nextDepth, takenDepth) >= loops.depthOf(wave.block()))
    return std::nullopt;
  // A test at the top of a loop runs once more than the body.
  const bool staysIn = wave.visits[wave.block()] < trips + (wave.hasWorkedInTrip ? 0 : 1);
  return staysIn == (takenDepth > nextDepth);
}

// Within a loop, both sides of a branch reach the same code in the end. What counts there is the
// code that a side reaches before the two meet again.
Landmarks PathChooser::lostBy(const Wave& wave, const Fork& fork, bool isTaken) {
  const Landmarks wanted = slice.blocks[fork.side(!isTaken)].ahead & unseen;
  if (const Landmarks lost = wanted & ~slice.blocks[fork.side(isTaken)].ahead;
      lost.any() || wanted.none() || loops.depthOf(wave.block()) == 0)
    return lost;
  auto reachedFrom = [&](BlockId side) {
    Landmarks reached;
    for (const BlockId id : slice.control.blocksBeforeJoinOf(wave.block(), side)) {
      ++work;
      for (unsigned bit = slice.blocks[id].firstLandmark; bit < slice.blocks[id].endLandmark; ++bit)
        reached.set(bit);
    }
    return reached;
  };
  const Landmarks passedOver = wanted & reachedFrom(fork.side(!isTaken));
  return passedOver.any() ? passedOver & ~reachedFrom(fork.side(isTaken)) : passedOver;
}

bool PathChooser::isWorthTaking(const Wave& wave, const Fork& fork) {
  // A loop with no landmark needs no trips, and assuming some could cut off later code.
  if (const std::optional<bool> choice =
          loopChoice(wave, fork, slice.blocks[wave.block()].isInLandmarkLoop ? 2 : 0))
    return *choice;
  auto promiseOf = [&](bool isTaken) {
    return std::pair(lostBy(wave, fork, !isTaken).count(),
                     slice.blocks[fork.side(isTaken)].ahead.any());
  };
  if (const auto order = promiseOf(true) <=> promiseOf(false); std::is_neq(order))
    return std::is_gt(order);
  return symbols.isLikely(fork.truth);
}

std::optional<bool> PathChooser::decide(Workgroup& workgroup, const Wave& wave, const Fork& fork) {
  const Term truth = symbols.resolve(fork.truth);
  const std::optional<bool> isTaken =
      truth.isSure() ? truth.offset != 0 : choose(workgroup, wave, {fork.next, fork.taken, truth});
  if (!isTaken || &wave != workgroup.waves.data())
    return isTaken;
  // An assumption may hold the wave in a loop for very long. The path is then given up.
  constexpr unsigned kMostTrips = 4;
  if (fork.truth.hasSymbol() && wave.visits[wave.block()] > kMostTrips &&
      loopChoice(wave, fork, kMostTrips) == !*isTaken) {
    addAlternative(slice.blocks[fork.side(!*isTaken)].ahead & unseen, fork.truth, !*isTaken);
    return std::nullopt;
  }
  if (truth.isSure() && pathsLeft != 0)
    noteLoss(workgroup, wave, fork, *isTaken);
  return isTaken;
}

std::optional<bool> PathChooser::choose(Workgroup& workgroup, const Wave& wave, const Fork& fork) {
  Choice choice{wave.block(), wave.visits[wave.block()], fork.truth};
  const auto earlier = llvm::find_if(llvm::reverse(workgroup.choices), [&](const Choice& other) {
    return other.block == choice.block && other.visit == choice.visit;
  });
  const bool isFirst = earlier == workgroup.choices.rend();
  choice.isTaken = isFirst ? isWorthTaking(wave, fork) : earlier->isTaken;
  work += 8;
  if (Alternative* other =
          isFirst ? addAlternative(lostBy(wave, fork, choice.isTaken), fork.truth, !choice.isTaken)
                  : nullptr) {
    other->workgroup = workgroup;
    other->workgroup->choices.push_back({choice.block, choice.visit, fork.truth, !choice.isTaken});
    work += 32 * std::ssize(workgroup.waves);
  }
  if (!symbols.assume(fork.truth, choice.isTaken)) {
    choice.isTaken = !choice.isTaken;
    if (!symbols.assume(fork.truth, choice.isTaken))
      return std::nullopt;
  }
  if (isFirst)
    workgroup.choices.push_back(choice);
  return choice.isTaken;
}

// A compiler joins the two sides of a branch, and then parts them again by a flag in VCC, or by a
// test of EXEC that cannot fail. So such a sure branch is blamed on the latest choice.
void PathChooser::noteLoss(const Workgroup& workgroup, const Wave& wave, const Fork& fork,
                           bool isTaken) {
  const Function& function = slice.function;
  const isa::Condition condition =
      function.lastOf(function.blocks[wave.block()]).opcode().condition;
  if (wave.visits[wave.block()] > 1)
    return;
  if (fork.truth.hasSymbol())
    addAlternative(lostBy(wave, fork, isTaken), fork.truth, !isTaken);
  else if ((testsVcc(condition) ||
            (testsExec(condition) && wave.registers.exec == wave.registers.launched)) &&
           !workgroup.choices.empty())
    addAlternative(lostBy(wave, fork, isTaken), workgroup.choices.back().truth,
                   !workgroup.choices.back().isTaken);
}

PathChooser::Alternative* PathChooser::addAlternative(const Landmarks& goal, Term truth,
                                                      bool outcome) {
  if (goal.none() || alternatives.size() >= size_t{4} * pathsLeft)
    return nullptr;
  const std::span<const Symbols::Fact> facts = symbols.assumptions();
  return &alternatives.emplace_back(
      Alternative{goal, {facts.begin(), facts.end()}, truth, outcome});
}

bool PathChooser::takeUpAlternative(std::optional<Workgroup>& workgroup, bool mayRestart) {
  auto gainOf = [&](const Alternative& alternative) {
    return std::pair((alternative.goal & unseen).count(), alternative.workgroup.has_value());
  };
  while (pathsLeft != 0 && !alternatives.empty()) {
    const auto place = std::ranges::max_element(alternatives, {}, gainOf);
    Alternative best = std::move(*place);
    alternatives.erase(place);
    if (gainOf(best).first == 0)
      break;
    if (!best.workgroup && !mayRestart)
      continue;
    symbols.restore(best.assumptions);
    for (size_t count = best.assumptions.size();; symbols.retract(--count)) {
      work += 8;
      if (symbols.assume(best.truth, best.outcome)) {
        workgroup = std::move(best.workgroup);
        --pathsLeft;
        return true;
      }
      if (count == 0 || !mayRestart)
        break;
      best.workgroup.reset();
    }
  }
  workgroup.reset();
  return mayRestart && reverseSettledTest();
}

// Code also chooses between two addresses without a branch. The other address reaches no new
// instruction, so it comes last.
bool PathChooser::reverseSettledTest() {
  while (pathsLeft != 0 && reversedTests < symbols.settledTests.size()) {
    const auto [test, outcome] = symbols.settledTests[reversedTests++];
    const auto earlier = std::span(symbols.settledTests).first(reversedTests - 1);
    symbols.retract(0);
    if (!llvm::is_contained(earlier, std::pair(test, outcome)) && symbols.assume(test, !outcome)) {
      --pathsLeft;
      return true;
    }
  }
  return false;
}

} // namespace gcnregs::analysis
