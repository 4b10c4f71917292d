#pragma once

// The registers of one wave during a run of a slice.

#include "analysis/lanes/lane_values.h"

namespace gcnregs::analysis {

/// What a wave holds in the registers that the slice uses.
struct WaveRegisters {
  /// An SGPR that has been spilled to a lane of a VGPR.
  struct Spill {
    unsigned slot = 0;
    unsigned lane = 0;
    Uniform value;
  };

  llvm::SmallVector<Uniform, 32> scalars;
  llvm::SmallVector<LaneValue, 16> vectors;
  std::vector<Spill> spills = {};
  LaneMask launched = 0;   ///< The lanes that have a work-item.
  LaneMask exec = 0;       ///< The lanes that are surely on.
  LaneMask execDoubt = 0;  ///< The lanes that may be on or off.
  bool isIndexing = false; ///< A run-time index is being added to the numbers of VGPRs.
  unsigned barriers = 0;   ///< How many barriers the wave has passed.

  /// Sets one half of EXEC, to a value without a symbol.
  void setExec(unsigned half, const Uniform& value) {
    const LaneMask kept = ~(LaneMask{~0U} << (32 * half));
    exec = (exec & kept) | LaneMask{value.offset} << (32 * half);
    execDoubt = (execDoubt & kept) | LaneMask{value.doubt} << (32 * half);
  }

  void dropSpillsIn(unsigned slot) {
    if (!spills.empty())
      std::erase_if(spills, [&](const Spill& spill) { return spill.slot == slot; });
  }

  void resetExec() {
    exec = launched;
    execDoubt = 0;
  }
};

} // namespace gcnregs::analysis
