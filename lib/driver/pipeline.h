#pragma once

#include "driver/clean_kernels.h"
#include "driver/job.h"
#include "isa/decoder.h"

#include <functional>

namespace gcnregs::driver {

/// Runs jobs in this process. Decoded instructions and clean kernels are kept from one job to the
/// next.
class Pipeline {
public:
  /// Reads a whole input, or one of the parts that the input's first job listed. Malformed input
  /// becomes a failure in the result. `onCodeObject` is called after each code object that is read
  /// from a container.
  JobResult run(const Input& input, const std::optional<Part>& part,
                const std::function<void()>& onCodeObject = {});

private:
  isa::DecoderPool decoders;
  CleanKernels cleanKernels;
};

} // namespace gcnregs::driver
