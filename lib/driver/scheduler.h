#pragma once

#include "driver/job.h"

#include <chrono>
#include <functional>
#include <span>

namespace gcnregs::driver {

struct WorkerLimits {
  unsigned workers = 1;
  std::chrono::seconds timeout{60};                   ///< For one source or code object.
  std::uint64_t memoryBytes = std::uint64_t{3} << 30; ///< For one worker.
};

/// Called as jobs end. `total` grows as containers are opened.
using Progress = std::function<void(size_t done, size_t total)>;

/// Reads the inputs in worker processes, and gives a result for each, in the inputs' order.
std::vector<Outcome> runInWorkers(std::span<const Input> inputs, const WorkerLimits& limits,
                                  const Progress& progress);

} // namespace gcnregs::driver
