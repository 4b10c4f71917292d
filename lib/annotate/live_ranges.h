#pragma once

#include "annotate/terms.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/IntEqClasses.h>

namespace gcnregs::annotate {

/// When the registers of one file are busy, in a function that makes no calls. A register is busy
/// while it holds a value, while a load into it is in flight, and for as long after an instruction
/// as another use of it could be a hazard.
class LiveRanges {
public:
  /// The instructions from `first` up to `end`, in one register.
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
  std::vector<size_t> atLaunch; ///< The segments whose values the hardware sets.

private:
  static constexpr unsigned kNone = ~0U;

  unsigned add(Segment segment);
  /// Takes the segment of each register, or `kNone`, past one instruction.
  void advance(std::vector<unsigned>& current, unsigned index, const RegisterSet& live);
  void addValues(const FunctionLiveness& liveness);
  void addLoadsInFlight();
  void addHazardDistance(const Instruction& instruction, bool mayReplay);
  /// Keeps the registers that an instruction names busy over other instructions too.
  void extend(const Instruction& instruction, isa::Registers registers, unsigned first,
              unsigned end);

  const Function& function;
  const isa::RegisterFile file;
  llvm::IntEqClasses webs;
  llvm::DenseMap<std::pair<unsigned, unsigned>, unsigned> named; ///< By instruction and register.
};

} // namespace gcnregs::annotate
