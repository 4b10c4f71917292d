#pragma once

// Runs the instructions of a slice on the registers of one wave.

#include "analysis/lanes/lds_slice.h"
#include "analysis/lanes/wave_registers.h"
#include "isa/formula.h"
#include "model/kernel.h"

#include <llvm/ADT/DenseMap.h>

namespace gcnregs::analysis {

/// The work-items of a workgroup along X, Y and Z.
struct WorkgroupShape {
  std::array<unsigned, 3> extents = {1, 1, 1};
  /// False if the real workgroup may be larger. The kernel's own reads of its size then give
  /// unknown values.
  bool isWhole = true;

  [[nodiscard]] unsigned size() const { return extents[0] * extents[1] * extents[2]; }
};

class Interpreter {
public:
  Interpreter(const Kernel& kernel, const LdsSlice& slice, const WorkgroupShape& shape,
              PatternPool& pool);

  /// The registers with which a wave of the workgroup starts.
  WaveRegisters launch(unsigned waveIndex);

  /// Computes the results of a step. If the new EXEC depends on tests that have no outcome yet,
  /// they get outcomes that leave some lane on, or with `wantsNoLanes` that leave none.
  void execute(WaveRegisters& registers, const SliceStep& step, bool wantsNoLanes);
  /// Makes registers unknown: VGPRs in the given lanes, and SGPRs as a whole.
  void forget(WaveRegisters& registers, isa::Registers lost, LaneMask inLanes = kAllLanes);

  [[nodiscard]] Uniform scalarAt(const WaveRegisters& registers, unsigned slot) const {
    if (const unsigned half = slot - slotOf(isa::Special::ExecLo); half < 2)
      return {0, wordOf(registers.exec, half), wordOf(registers.execDoubt, half)};
    return registers.scalars[places[slot]];
  }
  [[nodiscard]] const LaneValue& vectorAt(const WaveRegisters& registers, unsigned slot) const {
    return registers.vectors[places[slot]];
  }
  /// 1 if a conditional branch is taken, and 0 if not.
  Uniform isTaken(const WaveRegisters& registers, const Instruction& branch);

  Symbols symbols;
  LaneArithmetic lanes;

private:
  class Execution;

  /// What a load from an address that all lanes share gives.
  Uniform load(Term address, unsigned bytes);

  const Kernel& kernel;
  const WorkgroupShape shape;
  /// For each slot, its index in `WaveRegisters::scalars` or `vectors`. The registers outside the
  /// slice share the index 0, where nothing is ever written.
  std::array<std::uint16_t, isa::kSlotCount> places = {};
  WaveRegisters unset;
  Term kernargPointer;
  Term dispatchPointer;
  LaneValue laneNumbers;
  /// The forms without a formula, numbered in the order in which the run has met them. Identities
  /// are made from these numbers, since an address would differ from one process to the next.
  llvm::DenseMap<const isa::Form*, unsigned> formNumbers;
};

} // namespace gcnregs::analysis
