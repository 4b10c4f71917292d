#pragma once

// Counts the cycles that an LDS instruction loses to bank conflicts, and looks for a cure.

#include "analysis/lds/lds_check.h"

namespace gcnregs::analysis {

/// The cycles of the access with this index in `LdsSlice::accesses`. The result is empty if the run
/// has not judged the access, or if the device's rule for it is not known.
std::optional<BankCycles> bankCyclesOf(const Kernel& kernel, const LdsCheck& check, size_t index);

/// A wider distance between the rows that the lanes of an access go to.
struct Padding {
  unsigned pitch = 0;
  unsigned paddedPitch = 0;
  unsigned cycles = 0; ///< What the access would take then.
};

/// The least padding that saves an access the most cycles, if any padding saves some. It keeps all
/// accesses to the same bytes aligned.
std::optional<Padding> paddingFor(const Kernel& kernel, const LdsCheck& check, size_t index);

} // namespace gcnregs::analysis
