#pragma once

// The solver takes one data-flow problem on one function to its fixpoint. It keeps a state for the
// start of each block, and visits a block again whenever a join has changed that state. A domain
// says what the state is and how instructions, edges and calls change it. For a question whose
// answer differs from path to path, see walker.h.

#include "analysis/cfg/edges.h"

#include <llvm/ADT/BitVector.h>

namespace gcnregs::analysis {

/// The operations that a data-flow analysis has to give the solver. A domain may also have any of
/// these:
/// - `enterBlock(State&, BlockId)`, to learn which block comes next.
/// - `leaveBlock(State&, BlockId)`, to see the state at the other end of that block.
/// - `bool crossEdge(State&, BlockId from, BlockId to)`, to learn from a forward edge. A result of
///   false means that the edge cannot be taken in that state.
/// - `State newsIn(State& stored)`, which gives the state for a visit in place of a copy of the
///   stored one. If a domain follows each fact on its own, that need only hold the facts that no
///   earlier visit has followed.
/// - `widen(State&)`, which has to give up enough to bound the number of further changes. The
///   solver calls it once the state of a block has changed `kChangesBeforeWidening` times.
template <typename D>
concept Domain =
    requires(D domain, D::State state, const Instruction& instruction, const Function& callee) {
      { D::kDirection } -> std::convertible_to<Direction>;
      // `join` merges its second argument into the first, and returns true if the first changed.
      { domain.join(state, std::as_const(state)) } -> std::same_as<bool>;
      domain.transfer(state, instruction);
      // The next four handle the way in which a block ends. Going forward, they are called after
      // the `transfer` of the block's last instruction, and going backward, before it.
      domain.knownCall(state, instruction, callee);
      // The solver also uses `unknownCall` for a recursive call.
      domain.unknownCall(state, instruction);
      domain.unknownJump(state);
      domain.returns(state);
    };

/// The blocks that have yet to be visited. The list hands them out in sweeps through the code in
/// one direction, so most blocks are visited after all the blocks that flow into them.
class Worklist {
public:
  /// A block's place in a sweep.
  using Position = unsigned;
  static constexpr Position kNone = -1; ///< A search of a `BitVector` gives this if it fails.
  static constexpr Position kLast = kNone - 1;

  void resize(size_t size) { waiting.resize(size); }
  [[nodiscard]] bool contains(Position position) const { return waiting[position]; }

  void add(Position position) {
    waiting.set(position);
    if (position < cursor)
      firstBehind = std::min(firstBehind, position);
  }

  /// Takes the next block, unless that lies beyond `limit`. The result is then `kNone`.
  [[gnu::always_inline]] Position take(Position limit) {
    Position next = waiting.find_first_in(cursor, waiting.size());
    if (firstBehind != kNone && next > turningPoint)
      next = cursor = std::exchange(firstBehind, kNone);
    if (next > limit)
      return kNone;
    waiting.reset(next);
    cursor = next + 1;
    return next;
  }

  /// A sweep does not go beyond this position while a block behind it is waiting for a visit.
  Position turningPoint = 0;

private:
  llvm::BitVector waiting;
  Position cursor = 0; ///< The sweep goes on from here.
  Position firstBehind = kNone;
};

/// Finds the state in which each block of one function is entered: at its start going forward, and
/// past its end going backward. Blocks may be added to the function between two steps.
template <Domain D>
class Solver {
public:
  using State = D::State;
  static constexpr unsigned kChangesBeforeWidening = 4;
  static constexpr bool kIsForward = D::kDirection == Direction::Forward;

  Solver(const Function& function, D& domain)
      : function(function), domain(domain), nodes(function.blocks.size()),
        stretches(function.order == Function::kUnfinished ? nullptr
                                                          : &function.cached<Stretches>()) {
    assert(kIsForward || stretches != nullptr);
    pending.resize(nodes.size());
  }

  void enter(BlockId id, const State& state) {
    if (id >= nodes.size()) {
      nodes.resize(function.blocks.size());
      pending.resize(nodes.size());
    }
    Node& node = nodes[id];
    if (!node.state) {
      node.state = state;
      pending.add(positionOf(id));
      return;
    }
    if (!domain.join(*node.state, state))
      return;
    if constexpr (requires { domain.widen(*node.state); })
      if (++node.changes >= kChangesBeforeWidening)
        domain.widen(*node.state);
    if (isSweeping && !pending.contains(positionOf(id)))
      deferred.push_back(id);
    else
      pending.add(positionOf(id));
  }

  /// Starts the function's entries with `state`. The presumed blocks, which only an unknown jump
  /// can reach, start with `lost`.
  void start(const State& state, const State& lost) {
    for (const BlockId id : function.entries)
      enter(id, state);
    for (const BlockId id : function.presumed)
      enter(id, lost);
  }

  /// Starts every block with `state`. A backward analysis needs this, because a block in an endless
  /// loop cannot be reached backward from any exit.
  void startEverywhere(const State& state) {
    for (BlockId id = 0; id < function.blocks.size(); ++id)
      enter(id, state);
  }

  void solve() { solveUpTo(Worklist::kLast); }

  /// Solves only as much as it takes to give one block its final state. A later call continues from
  /// there.
  void solveFor(BlockId id) { solveUpTo(endOfStretch(id)); }

  /// Visits each block only once. A later `solve` continues from where the sweep stopped. This is a
  /// quick first answer for a domain whose join only removes facts: a fact that is missing after
  /// the sweep is missing at the fixpoint too.
  void sweep() {
    isSweeping = true;
    solve();
    isSweeping = false;
  }

  /// The state in which a block is entered, or null if no path reaches the block.
  [[nodiscard]] const State* stateOf(BlockId id) const {
    return id < nodes.size() && nodes[id].state ? &*nodes[id].state : nullptr;
  }

  /// After `solve`, calls `visit(instruction, state)` for each instruction that a path reaches, in
  /// the order of the text, with the state before that instruction.
  void replay(auto visit)
    requires kIsForward
  {
    for (BlockId id = 0; id < function.blocks.size(); ++id) {
      if (stateOf(id) == nullptr)
        continue;
      State state = *stateOf(id);
      if constexpr (requires { domain.enterBlock(state, id); })
        domain.enterBlock(state, id);
      for (const Instruction& instruction : function.instructionsOf(function.blocks[id])) {
        visit(instruction, std::as_const(state));
        domain.transfer(state, instruction);
      }
    }
  }

  // `take`, `run` and `leave` are the single steps of `solve`. They are public for callers that
  // change the graph between steps.

  [[gnu::always_inline]] std::optional<BlockId> take(Worklist::Position limit = Worklist::kLast) {
    const Worklist::Position position = pending.take(limit);
    if (position == Worklist::kNone)
      return std::nullopt;
    const BlockId id = positionOf(position); // The mapping is its own inverse.
    // A loop is solved before the code beyond it, which then needs only one visit. The loops of a
    // growing graph are not known yet, so there the sweep turns at once.
    if (stretches != nullptr)
      pending.turningPoint = endOfStretch(id);
    return id;
  }

  void revisit(BlockId id) {
    if (stateOf(id) != nullptr)
      pending.add(positionOf(id));
  }

  /// Applies a block's instructions to its stored state, and returns the state at the block's other
  /// end. Going forward, the effect of a call that ends the block is not applied yet; `leave` does
  /// that.
  State run(BlockId id) {
    assert(stateOf(id) != nullptr);
    State state = stateForVisit(*nodes[id].state);
    const Block& block = function.blocks[id];
    if constexpr (requires { domain.enterBlock(state, id); })
      domain.enterBlock(state, id);
    if constexpr (kIsForward) {
      for (const Instruction& instruction : function.instructionsOf(block))
        domain.transfer(state, instruction);
    } else {
      crossExit(block, state);
      for (unsigned index = block.end; index-- > block.first;)
        domain.transfer(state, function.instructions[index]);
    }
    if constexpr (requires { domain.leaveBlock(state, id); })
      domain.leaveBlock(state, id);
    return state;
  }

  void leave(BlockId id, State& state) {
    if constexpr (kIsForward) {
      crossExit(function.blocks[id], state);
      for (const BlockId next : function.blocks[id].successors)
        follow(id, next, state);
    } else {
      for (const BlockId before : function.cached<Predecessors>()[id])
        enter(before, state);
    }
  }

  /// Applies the call, return or unknown jump that ends a block. The state after a call is the join
  /// of the states after each possible callee.
  void crossExit(const Block& block, State& state) {
    if (block.returns)
      domain.returns(state);
    if (block.imprecision && !block.isCall)
      domain.unknownJump(state);
    if (!block.isCall)
      return;
    const Instruction& call = function.lastOf(block);
    auto make = [&](State& result, const Function* callee) {
      const bool isKnown = callee != nullptr && !function.recursesInto(*callee);
      if (isKnown)
        domain.knownCall(result, call, *callee);
      else
        domain.unknownCall(result, call);
      return !kIsForward || !isKnown || callee->mayReturn;
    };
    const size_t count =
        block.callees.size() + (block.imprecision || block.callees.empty() ? 1 : 0);
    auto calleeAt = [&](size_t index) {
      return index < block.callees.size() ? block.callees[index] : nullptr;
    };
    if (count == 1) {
      make(state, calleeAt(0));
      return;
    }
    const State before = state;
    State result = state;
    bool hasReturned = false;
    for (size_t index = 0; index < count; ++index, result = before) {
      if (!make(result, calleeAt(index)))
        continue;
      if (std::exchange(hasReturned, true))
        domain.join(state, result);
      else
        state = result;
    }
  }

private:
  struct Node {
    Node() {} // NOLINT(modernize-use-equals-default): the default would first zero all of `state`.
    std::optional<State> state;
    unsigned changes = 0;
  };

  [[nodiscard]] Worklist::Position positionOf(BlockId id) const {
    return kIsForward ? id : nodes.size() - 1 - id;
  }

  [[nodiscard]] Worklist::Position endOfStretch(BlockId id) const {
    return positionOf(kIsForward ? (*stretches)[id].last : (*stretches)[id].first);
  }

  State stateForVisit(State& stored) {
    if constexpr (requires { domain.newsIn(stored); })
      return domain.newsIn(stored);
    else
      return stored;
  }

  void solveUpTo(Worklist::Position limit) {
    for (const BlockId id : std::exchange(deferred, {}))
      revisit(id);
    while (const std::optional<BlockId> id = take(limit)) {
      State state = run(*id);
      leave(*id, state);
    }
  }

  void follow(BlockId from, BlockId to, State& state) {
    if constexpr (!requires { domain.crossEdge(state, from, to); }) {
      enter(to, state);
    } else if constexpr (requires { domain.crossEdge(std::as_const(state), from, to); }) {
      // A domain that only filters edges needs no copy of the state.
      if (domain.crossEdge(state, from, to))
        enter(to, state);
    } else if (State beyond = state; domain.crossEdge(beyond, from, to)) {
      enter(to, beyond);
    }
  }

  const Function& function;
  D& domain;
  BlockList<Node> nodes;
  const Stretches* stretches; ///< Null while the graph may still grow.
  Worklist pending;
  llvm::SmallVector<BlockId> deferred; ///< Blocks whose state changed after their visit in a sweep.
  bool isSweeping = false;
};

} // namespace gcnregs::analysis
