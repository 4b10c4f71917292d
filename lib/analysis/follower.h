#pragma once

#include "analysis/early_uses.h"

#include <llvm/ADT/DenseMap.h>

#include <deque>

namespace gcnregs::analysis {

/// The search behind `follow`. It serves one flight.
class Follower {
public:
  Follower(const Flight& flight, Resource resource, Trace& trace);

  void run(Site start);
  /// For a flight that a callee of the block has left behind.
  void runAfterCall(const Function& function, const Block& block);

private:
  struct Frame {
    const Function* function;
    const Block* block;

    bool operator==(const Frame&) const = default;
  };

  struct Path {
    Frame at;
    unsigned index;
    Flight flight;
    llvm::SmallVector<Frame, 1> callers;
  };

  struct Conflict {
    isa::Registers registers;
    bool isWrite = false;
  };

  void search();
  void walk(Path path);
  /// False if the path ends here.
  bool step(Flight& flight, Site site);
  bool passWait(Flight& flight, const Instruction& wait) const;
  [[nodiscard]] std::optional<Conflict> conflictWith(const Instruction& instruction) const;
  void record(const Flight& flight, Site use, Conflict conflict);
  void leave(Path path);
  void enterSuccessors(const Path& path);
  void enter(Path path, const Function& function, BlockId id);

  const Flight first;
  const Resource resource;
  const Hardware& hardware;
  const isa::Counter counter;
  const unsigned maximum;
  const isa::Guards guards;
  Trace& trace;
  const size_t firstUse;
  const size_t firstEscape;
  std::deque<Path> pending;
  llvm::DenseMap<const Block*, llvm::SmallVector<Path, 1>> visits;
  bool hasSoundPath = false; ///< On some path, nothing is known to come too early.
};

} // namespace gcnregs::analysis
