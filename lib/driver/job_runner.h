#pragma once

// The interface between a `Workspace`, which decides what to read, and the code that runs the jobs.
// A runner starts one job for each input, adds a job for each part that a container lists, and
// merges the results into one outcome per input. `WorkerPool` does so in worker processes.

#include "driver/job.h"

#include <functional>
#include <span>

namespace gcnregs::driver {

/// A callback that gets the number of finished jobs whenever a job ends, and at least ten times a
/// second. `total` grows as containers are opened. The callback can cancel the run by throwing.
using Progress = std::function<void(size_t done, size_t total)>;

/// Runs all the jobs that a list of inputs needs. The tool runs them in worker processes, and
/// `Checker` runs them in the caller's process.
class JobRunner {
public:
  virtual ~JobRunner() = default;

  /// Gives an outcome for each input, in the order of the inputs.
  virtual std::vector<Outcome> run(std::span<const Input> inputs, const Progress& progress) = 0;
};

} // namespace gcnregs::driver
