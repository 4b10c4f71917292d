#pragma once

#include "analysis/timing/early_uses.h"
#include "analysis/values/conditions.h"
#include "isa/unit_set.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>

namespace gcnregs::analysis {

/// The search for early uses. Operations of one block and one queue take the same paths, so it
/// follows them together.
class Follower {
public:
  static constexpr size_t kMostFlights = 64;

  Follower(llvm::ArrayRef<Flight> flights, Resource resource, Trace& trace);

  /// Each flight starts where it is issued. `known` holds before the first.
  void runFromOrigins(const Conditions& known);
  /// The one flight is under way already.
  void runAfter(Site start);
  /// The one flight is what a callee of the block has left behind.
  void runAfterCall(const Function& function, const Block& block);

private:
  using Members = std::uint64_t;

  /// How far a path has come. A flight's age is the count of operations since its own moment.
  struct Moment {
    int operations = 0;
    int cycles = 0;
  };

  struct Member {
    Site origin;
    isa::Guards guards;
    Moment issued;
    size_t escape = 0;                      ///< One more than its place in `Trace::escapes`.
    llvm::SmallVector<size_t, 2> uses = {}; ///< Its places in `Trace::uses`.
  };

  struct Frame {
    const Function* function;
    const Block* block;
    unsigned caller = 0; ///< One more than a place in `calls`.
    unsigned depth = 0;

    bool operator==(const Frame&) const = default;
  };

  struct Path {
    Frame at;
    Members live = 0;
    Moment now = {};
    const Instruction* wait = nullptr; ///< The one that is best placed to be tightened.
    Moment atWait = {};
    bool doesWaitCount = false; ///< That wait names the counter.
    int cyclesAtExecChange = std::numeric_limits<int>::min();
    bool isOnlyWay = true;
    Conditions conditions = {};
    unsigned earlierVisit = 0; ///< One more than the place in `paths` of another in this block.
  };

  [[nodiscard]] Path resume(Frame at);
  void search();
  void walk(Path& path, unsigned index);
  void step(Path& path, const Instruction& instruction);
  void retire(Path& path, unsigned count);
  void passWait(Path& path, const Instruction& wait);
  void findConflicts(Path& path, const Instruction& instruction);
  void record(const Path& path, Member& member, const Instruction& use, isa::Operand operand);
  void leave(Path& path);
  void escape(const Path& path);
  void enterSuccessors(const Path& path);
  void enter(Path path, const Function& function, BlockId id);

  const Flight first;
  const Resource resource;
  const Hardware& hardware;
  const isa::Counter counter;
  const unsigned maximum;
  Trace& trace;
  llvm::SmallVector<Member, 4> members;
  isa::UnitSet guarded;
  std::vector<Path> paths; ///< Each as it entered its block. They are walked in this order.
  llvm::SmallVector<Frame, 0> calls;
  llvm::SmallDenseMap<const Block*, unsigned, 32> latestVisits;
  Members sound = 0; ///< On some path, nothing is known to come too early for these.
};

} // namespace gcnregs::analysis
