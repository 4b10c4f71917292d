#pragma once

#include "annotate/terms.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/IntEqClasses.h>

namespace gcnregs::annotate {

/// Finds when each register of one register file is busy, in a function that makes no calls. A
/// register is busy while it holds a value, while a load into it is in flight, and for as long
/// after an instruction as another use of the register could be a hazard.
class LiveRanges {
public:
  /// Register `reg` is busy from the instruction with index `first` up to, but not including,
  /// `end`.
  struct Segment {
    unsigned reg = 0;
    unsigned first = 0;
    unsigned end = 0;
  };

  LiveRanges(const Kernel& kernel, const FunctionLiveness& liveness, isa::RegisterFile file);

  /// A web is all the segments that one value, or several that meet, pass through. Webs are
  /// numbered from 0.
  [[nodiscard]] unsigned webOf(size_t segment) const {
    return webs[static_cast<unsigned>(segment)];
  }
  [[nodiscard]] unsigned webCount() const { return webs.getNumClasses(); }
  /// The web of a register that an instruction reads or writes.
  [[nodiscard]] unsigned webAt(unsigned index, unsigned reg) const {
    return webOf(named.at({index, reg}));
  }

  std::vector<Segment> segments;
  /// The indices of the segments whose values the hardware sets at launch.
  std::vector<size_t> atLaunch;

private:
  static constexpr unsigned kNone = ~0U;

  unsigned add(Segment segment);
  /// Steps over the instruction at `index`. `current` holds the open segment of each register, or
  /// `kNone` if the register is free.
  void advance(std::vector<unsigned>& current, unsigned index, const RegisterSet& live);
  void addValues(const FunctionLiveness& liveness);
  void addLoadsInFlight();
  void addHazardDistance(const Instruction& instruction, bool mayReplay);
  /// Keeps registers that an instruction names busy from index `first` up to `end` as well, in the
  /// same webs.
  void extend(const Instruction& instruction, isa::Registers registers, unsigned first,
              unsigned end);

  const Function& function;
  const isa::RegisterFile file;
  llvm::IntEqClasses webs;
  /// The segment of each register that an instruction names, keyed by the instruction's index and
  /// the register.
  llvm::DenseMap<std::pair<unsigned, unsigned>, unsigned> named;
};

} // namespace gcnregs::annotate
