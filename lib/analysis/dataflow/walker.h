#pragma once

// The walker follows the paths of a graph one by one, each with a state of its own. It serves the
// questions that the solver cannot answer, because joining two paths would lose the answer: how far
// apart two instructions are, or whether the branches of one path contradict each other.
//
// A search says what its state is, and looks at the instructions. The walker owns the edges, the
// calls, the memory of which blocks have been entered with which states, and the budget. When the
// budget runs out, the function records that, and the user gets an `incomplete-analysis` finding.

#include "analysis/cfg/edges.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace gcnregs::analysis {

/// The work that all searches for one subject may do for one function. It grows with the function,
/// so that the time for any input is linear in its size. Get it with `SearchBudget::of`.
class SearchBudget {
public:
  SearchBudget(const Function& function, std::string_view subject)
      : function(function), subject(subject),
        left((std::int64_t{1} << 24) + (512 * std::ssize(function.instructions))) {}

  /// `subject` goes into the message, and has to be a literal: "missing waits".
  static SearchBudget& of(const Function& function, std::string_view subject) {
    return function.cached<SearchBudget>(subject);
  }

  /// Takes `steps` from the budget. If too few are left, returns false and records that the search
  /// gave up at `place`. A step is about one instruction looked at.
  bool spend(size_t steps, const Instruction& place) {
    left -= static_cast<std::int64_t>(steps);
    if (left < 0)
      function.abandon(subject, place);
    return left >= 0;
  }

private:
  const Function& function;
  std::string_view subject;
  std::int64_t left;
};

/// What a path does at a call.
enum class Calls : std::uint8_t {
  Stop,     ///< It ends there, as `PathEnd::Unknown`.
  StepOver, ///< It goes on beyond the call. The search accounts for the callee itself.
  Follow,   ///< It goes into each known callee, and back to the same call. This is only for forward
            ///< paths.
  /// It goes through each known callee, and on to every call of that callee. Some such paths cannot
  /// happen, but no function is walked twice. An unknown call is stepped over.
  FollowToAnyCaller,
};

/// Why a path could not go on, though the search had not ended it.
enum class PathEnd : std::uint8_t {
  Program,  ///< The wave ends.
  Function, ///< The function returns to a caller that is not known, or going backward, it starts.
  Unknown,  ///< Code follows that the walker cannot see, or was told not to enter.
};

enum class WalkOrder : std::uint8_t { NearestFirst, DepthFirst };

/// For each function, the blocks that call it.
using Callers = llvm::DenseMap<const Function*, std::vector<std::pair<const Function*, BlockId>>>;

/// `walk` gets consecutive instructions of one block, always in the order of the text, and returns
/// whether the path goes on. A search may also have any of these:
/// - `bool crossEdge(State&, const Function&, BlockId from, BlockId to)`, with the blocks in the
///   order of the walk. If it returns false, the edge is not taken.
/// - `enterBlock(State&, const Function&, BlockId)`, before the merges.
/// - `bool merge(State&, const State& earlier)`, for each earlier visit of the same block, the
///   latest first. It returns whether the path still has anything new. Without `merge`, a block is
///   entered once.
/// - `pathEnds(const State&, PathEnd)`.
/// - `bool isDone()`, to end the whole walk.
/// - `kOrder`, which is `WalkOrder::NearestFirst` by default.
template <typename S>
concept PathSearch =
    requires(S search, S::State state, const Function& function, Instructions run) {
      { S::kDirection } -> std::convertible_to<Direction>;
      { search.walk(state, function, run) } -> std::same_as<bool>;
    };

template <PathSearch S>
class Walker {
public:
  using State = S::State;

  /// A null `budget` has no limit, which suits a search that enters each block once.
  /// `Calls::FollowToAnyCaller` needs `callers`.
  Walker(S& search, Calls calls, SearchBudget* budget, const Callers* callers = nullptr)
      : search(search), calls(calls), budget(budget), callers(callers) {
    assert(kIsForward || calls != Calls::Follow);
    assert((calls == Calls::FollowToAnyCaller) == (callers != nullptr));
  }

  // Each of the next three follows all paths from one place, and forgets any earlier walk. They
  // return false if the budget ran out.

  bool walkFrom(Point point, State state) {
    return walkFrom(*point.site.function, point.site.block(),
                    point.site.index() + (point.isAfter ? 1 : 0), std::move(state));
  }

  /// The walk starts just before the instruction with this index, or at the end of the block.
  bool walkFrom(const Function& function, BlockId id, unsigned index, State state) {
    start(function, id);
    const Block& block = function.blocks[id];
    const unsigned first = kIsForward ? index : block.first;
    visit({&function, id}, state,
          Instructions(function.instructions)
              .subspan(first, (kIsForward ? block.end : index) - first));
    return finish();
  }

  /// The walk starts where the call that ends the block has returned.
  bool walkFromReturnOf(const Function& function, BlockId id, const State& state) {
    start(function, id);
    enterSuccessors({&function, id}, state);
    return finish();
  }

private:
  static constexpr bool kIsForward = S::kDirection == Direction::Forward;
  static constexpr bool kIsDepthFirst = requires { requires S::kOrder == WalkOrder::DepthFirst; };

  /// A block, as part of one chain of calls.
  struct Place {
    const Function* function = nullptr;
    BlockId id = 0;
    unsigned frame = 0; ///< One more than the index in `frames` of the call that led here, or 0.

    [[nodiscard]] const Block& block() const { return function->blocks[id]; }
    [[nodiscard]] std::pair<const Block*, unsigned> key() const { return {&block(), frame}; }
  };

  struct Visit {
    Place place;
    unsigned earlier = 0; ///< One more than the index of the previous visit of this place, or 0.
    State state;
  };

  void start(const Function& function, BlockId id) {
    origin = &function.instructions[function.blocks[id].first];
    hasBudget = true;
    if (visits.empty())
      return;
    visits.clear();
    pending.clear();
    latestVisits.clear();
    frames.clear();
    frameNumbers.clear();
  }

  bool finish() {
    for (size_t next = 0; hasBudget && (kIsDepthFirst ? !pending.empty() : next < visits.size());
         ++next) {
      if constexpr (requires { search.isDone(); })
        if (search.isDone())
          break;
      Visit current = visits[kIsDepthFirst ? pending.pop_back_val() : next];
      visit(current.place, current.state,
            current.place.function->instructionsOf(current.place.block()));
    }
    return hasBudget;
  }

  void spend(size_t steps) { hasBudget = budget == nullptr || budget->spend(steps, *origin); }

  // A run in which the path ends is not charged, since the search may have looked at little of it.
  void visit(Place place, State& state, Instructions run) {
    if (!search.walk(state, *place.function, run))
      return;
    spend(run.size());
    if constexpr (kIsForward)
      leaveForward(place, state);
    else
      leaveBackward(place, state);
  }

  void end(const State& state, PathEnd reason) {
    if constexpr (requires { search.pathEnds(state, reason); })
      search.pathEnds(state, reason);
  }

  void leaveForward(Place place, const State& state) {
    const Block& block = place.block();
    if (block.isCall) {
      makeCall(place, state);
      return;
    }
    enterSuccessors(place, state);
    if (block.imprecision)
      end(state, PathEnd::Unknown);
    if (block.returns)
      makeReturn(place, state);
    else if (block.successors.empty() && !block.imprecision)
      end(state, PathEnd::Program);
  }

  void makeCall(Place place, const State& state) {
    const Block& block = place.block();
    const bool mayBeUnknown = block.imprecision || block.callees.empty();
    if (calls == Calls::Stop || (calls == Calls::Follow && mayBeUnknown))
      end(state, PathEnd::Unknown);
    if (calls == Calls::Follow || calls == Calls::FollowToAnyCaller)
      for (const Function* callee : block.callees)
        enterCallee(place, *callee, state);
    if (calls == Calls::StepOver || (calls == Calls::FollowToAnyCaller && mayBeUnknown))
      enterSuccessors(place, state);
  }

  void enterCallee(Place call, const Function& callee, const State& state) {
    if (callee.entries.empty() || (calls == Calls::Follow && call.function->recursesInto(callee))) {
      end(state, PathEnd::Unknown);
      return;
    }
    unsigned frame = 0;
    if (calls == Calls::Follow) {
      const auto [entry, isNew] = frameNumbers.try_emplace(call.key(), frames.size() + 1);
      if (isNew)
        frames.push_back(call);
      frame = entry->second;
    }
    enter({&callee, callee.entries.front(), frame}, state);
  }

  void makeReturn(Place place, const State& state) {
    if (place.frame != 0) {
      enterSuccessors(frames[place.frame - 1], state);
      return;
    }
    if (callersOf(*place.function).empty())
      end(state, PathEnd::Function);
    for (const auto& [caller, call] : callersOf(*place.function))
      enterSuccessors({caller, call}, state);
  }

  void leaveBackward(Place place, const State& state) {
    const Function& function = *place.function;
    for (const BlockId earlier : function.cached<Predecessors>()[place.id])
      enterPredecessor(place, earlier, state);
    if (llvm::is_contained(function.presumed, place.id))
      end(state, PathEnd::Unknown);
    if (!llvm::is_contained(function.entries, place.id))
      return;
    if (callersOf(function).empty())
      end(state, PathEnd::Function);
    for (const auto& [caller, call] : callersOf(function))
      enter({caller, call}, state);
  }

  void enterPredecessor(Place place, BlockId earlier, const State& state) {
    const Block& block = place.function->blocks[earlier];
    if (block.isCall && calls == Calls::Stop) {
      end(state, PathEnd::Unknown);
      return;
    }
    if (calls == Calls::FollowToAnyCaller)
      for (const Function* callee : block.callees)
        for (const BlockId last : callee->returningBlocks)
          enter({callee, last}, state);
    if (calls != Calls::FollowToAnyCaller || block.callees.empty() || block.imprecision)
      follow(place, earlier, state);
  }

  [[nodiscard]] std::span<const std::pair<const Function*, BlockId>>
  callersOf(const Function& function) const {
    if (callers != nullptr)
      if (const auto found = callers->find(&function); found != callers->end())
        return found->second;
    return {};
  }

  void enterSuccessors(Place place, const State& state) {
    for (const BlockId next : place.block().successors)
      follow(place, next, state);
  }

  void follow(Place from, BlockId to, State state) {
    if constexpr (requires { search.crossEdge(state, *from.function, from.id, to); })
      if (!search.crossEdge(state, *from.function, from.id, to))
        return;
    enter({from.function, to, from.frame}, std::move(state));
  }

  void enter(Place place, State state) {
    if constexpr (requires { search.enterBlock(state, *place.function, place.id); })
      search.enterBlock(state, *place.function, place.id);
    unsigned& latest = latestVisits[place.key()];
    if constexpr (requires { search.merge(state, std::as_const(state)); }) {
      for (unsigned earlier = latest; earlier != 0; earlier = visits[earlier - 1].earlier)
        if (!search.merge(state, visits[earlier - 1].state))
          return;
    } else if (latest != 0) {
      return;
    }
    spend(sizeof(Visit) / 4); // This bounds the memory of a walk as well.
    if constexpr (kIsDepthFirst)
      pending.push_back(visits.size());
    visits.push_back({place, latest, std::move(state)});
    latest = visits.size();
  }

  S& search;
  const Calls calls;
  SearchBudget* const budget;
  const Callers* const callers;
  const Instruction* origin = nullptr; ///< The start of the block in which this walk began.
  bool hasBudget = true;
  /// Each block that was entered, with the state at that moment.
  llvm::SmallVector<Visit, 16> visits;
  /// For a depth-first walk, the visits that are yet to be walked.
  llvm::SmallVector<unsigned> pending;
  llvm::SmallDenseMap<std::pair<const Block*, unsigned>, unsigned, 8> latestVisits;
  std::vector<Place> frames; ///< The calls that paths have gone into.
  llvm::DenseMap<std::pair<const Block*, unsigned>, unsigned> frameNumbers;
};

} // namespace gcnregs::analysis
