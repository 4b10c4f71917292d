// wave-size-mismatch: the descriptor asks for one wave size, and the code is written for the other.
// analysis/launch/wave_size.h finds the evidence in the code.

#include "analysis/launch/wave_size.h"
#include "rules/rule.h"
#include "support/format.h"

namespace gcnregs::rules {

Diagnostics waveSizeMismatch(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  const std::optional<Offset> mask = analysis::findForeignMask(kernel, subject.analysis);
  // A mask of 64 lanes also works in a wave of 32. So if the metadata confirms waves of 32 lanes,
  // that size is taken as intended, unless a matrix instruction is written for 64 lanes.
  if (!kernel.descriptor || !mask ||
      (kernel.waveSize == 32 && kernel.metadata.waveSize == 32U &&
       !analysis::findWideMatrix(kernel, subject.analysis)))
    return {};
  const unsigned other = kernel.waveSize == 32 ? 64 : 32;
  return {
      {Field::WaveSize,
       {"wave-size", kernel.waveSize, other},
       formatted(
           "runs in waves of {} lanes, but its code is written for {}; set wavefront_size32 to {}",
           kernel.waveSize, other, other == 32 ? 1 : 0),
       {{*mask, formatted("this is written for {} lanes", other)}}}};
}

} // namespace gcnregs::rules
