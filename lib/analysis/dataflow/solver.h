#pragma once

// The solver takes one data-flow problem on one function to its fixpoint. It keeps a state for the
// start of each block, and visits a block again whenever a join has changed that state. A domain
// says what the state is and how instructions, edges and calls change it. For a question whose
// answer differs from path to path, see walker.h.

#include "analysis/cfg/edges.h"

#include <queue>

namespace gcnregs::analysis {

/// The operations that a data-flow analysis has to give the solver. A domain may also have any of
/// these:
/// - `enterBlock(State&, BlockId)`, to learn which block comes next.
/// - `leaveBlock(State&, BlockId)`, to see the state at the other end of that block.
/// - `bool crossEdge(State&, BlockId from, BlockId to)`, to learn from a forward edge. A result of
///   false means that the edge cannot be taken in that state.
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
  /// A block's position in a sweep in the high 32 bits, and its id in the low ones.
  using Item = std::uint64_t;
  static constexpr Item kLast = std::numeric_limits<Item>::max() - 1;

  [[gnu::always_inline]] void add(Item item) {
    if (item <= cursor)
      return nextSweep.push_back(item);
    if (item < nearest && (thisSweep.empty() || item < thisSweep.top()))
      std::swap(item, nearest);
    if (item != kNone)
      thisSweep.push(item);
  }

  /// Takes the next block, unless that lies beyond `limit`.
  [[gnu::always_inline]] std::optional<BlockId> take(Item limit) {
    if (!nextSweep.empty() && peek() > turningPoint)
      startSweep();
    if (peek() > limit)
      return std::nullopt;
    cursor = peek();
    if (std::exchange(nearest, kNone) == kNone)
      thisSweep.pop();
    return static_cast<BlockId>(cursor);
  }

  /// A sweep does not go beyond this item while a block behind it is waiting for a visit.
  Item turningPoint = kLast;

private:
  static constexpr Item kNone = kLast + 1;

  [[nodiscard]] Item peek() const {
    return nearest != kNone || thisSweep.empty() ? nearest : thisSweep.top();
  }

  void startSweep() {
    if (nearest != kNone)
      thisSweep.push(std::exchange(nearest, kNone));
    for (const Item item : nextSweep)
      thisSweep.push(item);
    nextSweep.clear();
  }

  /// The next block of this sweep, kept outside the heap, or `kNone`. This saves work on the heap,
  /// because most blocks are taken right after they are added.
  Item nearest = kNone;
  std::priority_queue<Item, llvm::SmallVector<Item, 16>, std::greater<>> thisSweep;
  llvm::SmallVector<Item, 16> nextSweep;
  Item cursor = kNone;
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
                                                          : &function.cached<Stretches>()) {}

  void enter(BlockId id, const State& state) {
    if (id >= nodes.size())
      nodes.resize(function.blocks.size());
    Node& node = nodes[id];
    if (!node.state) {
      node.state = state;
      revisit(id);
      return;
    }
    if (!domain.join(*node.state, state))
      return;
    if constexpr (requires { domain.widen(*node.state); })
      if (++node.changes >= kChangesBeforeWidening)
        domain.widen(*node.state);
    if (isSweeping && !node.isPending)
      deferred.push_back(id);
    else
      revisit(id);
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

  [[gnu::always_inline]] std::optional<BlockId> take(Worklist::Item limit = Worklist::kLast) {
    const std::optional<BlockId> id = pending.take(limit);
    if (id) {
      nodes[*id].isPending = false;
      // A loop is solved before the code beyond it, which then needs only one visit.
      pending.turningPoint = endOfStretch(*id);
    }
    return id;
  }

  void revisit(BlockId id) {
    if (stateOf(id) != nullptr && !std::exchange(nodes[id].isPending, true))
      pending.add(itemOf(id));
  }

  /// Applies a block's instructions to its stored state, and returns the state at the block's other
  /// end. Going forward, the effect of a call that ends the block is not applied yet; `leave` does
  /// that.
  State run(BlockId id) {
    assert(stateOf(id) != nullptr);
    State state = *stateOf(id);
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
    bool isPending = false;
    unsigned changes = 0;
  };

  [[nodiscard]] Worklist::Item itemOf(BlockId id) const {
    const Offset start = function.blocks[id].start;
    return Worklist::Item{kIsForward ? start : ~start} << 32 | id;
  }

  [[nodiscard]] Worklist::Item endOfStretch(BlockId id) const {
    if (stretches == nullptr)
      return Worklist::kLast;
    return itemOf(kIsForward ? (*stretches)[id].last : (*stretches)[id].first);
  }

  void solveUpTo(Worklist::Item limit) {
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
  std::vector<Node> nodes;
  const Stretches* stretches; ///< Null while the graph may still grow.
  Worklist pending;
  std::vector<BlockId> deferred; ///< Blocks whose state changed after their visit in a sweep.
  bool isSweeping = false;
};

} // namespace gcnregs::analysis
