#pragma once

// `WaitPathSearch` follows memory operations along individual paths to find their early uses. It is
// the second, precise stage behind early_uses.h.

#include "analysis/dataflow/walker.h"
#include "analysis/timing/early_uses.h"
#include "analysis/timing/load_lanes.h"
#include "analysis/values/conditions.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>

namespace gcnregs::analysis {

/// The search for early uses. Operations of one block and one queue take the same paths, so one
/// search follows up to `kMostOperations` of them together.
class WaitPathSearch {
public:
  static constexpr size_t kMostOperations = 64;

  /// A thorough search rules out more paths and takes more time. The conditions that it starts with
  /// may hold facts about the fields of `ThoroughInputs`.
  enum class Effort : std::uint8_t { Quick, Thorough };

  WaitPathSearch(llvm::ArrayRef<PendingOperation> operations, Trace& trace,
                 Effort effort = Effort::Quick);

  /// Follows each operation from where it is issued. `known` is what holds for the SGPRs just
  /// before the first operation. Returns false if the budget ran out.
  bool runFromOrigins(const Conditions& known);
  /// Follows the search's single operation, which is already in flight, from the instruction after
  /// `start`.
  void runAfter(Site start);
  /// Follows the search's single operation, which a callee has left in flight, from the return of
  /// the call that ends the block `call`.
  void runAfterCall(const Function& function, BlockId call);

  // The rest of the public part is what the walker needs.

  using Members = std::uint64_t; ///< A bit for each operation that is being followed.

  /// A position on a path, as the operations issued to the queue and the cycles spent so far. An
  /// operation's age is the count of operations since the moment at which it was issued.
  struct Moment {
    int operations = 0;
    int cycles = 0;
    int loads = 0; ///< The vector loads that have been issued.
  };

  struct State {
    Members inFlight = 0;
    Moment now = {};
    /// The wait on this path that a fix would best tighten, or null.
    const Instruction* wait = nullptr;
    Moment atWait = {};
    /// True if `wait` already sets a limit on the counter of these operations.
    bool doesWaitCount = false;
    bool isOnlyWay = true; ///< No other path has joined this one.
    int cyclesAtExecChange = std::numeric_limits<int>::min();
    unsigned earlierVisits = 0; ///< How many other paths have entered the current block.
    LoadLanes lanes = {};       ///< It holds for all the operations that are in flight.
    Conditions conditions = {};
  };

  static constexpr Direction kDirection = Direction::Forward;

  bool walk(State& path, const Function& function, Instructions run);
  bool crossEdge(State& path, const Function& function, BlockId from, BlockId to);
  static void enterBlock(State& path, const Function& function, BlockId id);
  static bool merge(State& path, const State& earlier);
  void pathEnds(const State& path, PathEnd reason);

private:
  struct Member {
    Site origin;
    isa::Guards guards;
    Moment issued;
    /// One more than the operation's index in `Trace::escapes`, or 0 if it is not listed there.
    size_t escape = 0;
    /// The indices of the operation's early uses in `Trace::uses`.
    llvm::SmallVector<size_t, 2> uses = {};
  };

  [[nodiscard]] State resume();
  [[nodiscard]] const BranchInputs& inputsOf(const Function& function) const;
  auto walkerIn(const Function& function);
  void conclude(bool isComplete);
  void step(State& path, Site site, const BranchInputs& inputs);
  void retire(State& path, unsigned count);
  void retireIf(State& path, llvm::function_ref<bool(const Member&)> hasFinished);
  void passWait(State& path, const Instruction& wait);
  void findConflicts(State& path, Site site);
  [[nodiscard]] std::optional<isa::Operand> conflictOf(const Member& member,
                                                       const Instruction& instruction) const;
  void record(const State& path, Member& member, Site use, isa::Operand operand);

  const PendingOperation first;

  const Hardware& hardware;
  const isa::Counter counter;
  const unsigned maximum;
  Trace& trace;
  /// The inputs for the function that issues the operations. A thorough search has wider ones.
  const BranchInputs& ownInputs;
  /// The thorough searches have a budget of their own, so that they cannot keep another search from
  /// finding a fault.
  const std::string_view budgetName;
  llvm::SmallVector<Member, 4> members;
  RegisterSet guarded; ///< The registers that any of the operations keeps busy.
  /// For the slot of each such register, the operations that keep it busy.
  llvm::SmallDenseMap<unsigned, Members, 16> guardians;
  Members sound = 0; ///< The operations for which some path has no early use.
};

} // namespace gcnregs::analysis
