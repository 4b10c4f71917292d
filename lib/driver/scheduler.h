#pragma once

#include "driver/job_runner.h"
#include "driver/worker.h"
#include "gcnregs/workspace.h"

namespace gcnregs::driver {

/// Runs jobs in worker processes, which are kept from one run to the next.
class WorkerPool : public JobRunner {
public:
  /// A worker process, and the options that were last sent to it, which need not be sent again.
  struct Seat {
    std::unique_ptr<Worker> worker; ///< Started when it is first needed, and again after a death.
    std::shared_ptr<const Options> options;
  };

  explicit WorkerPool(WorkerLimits limits);

  std::vector<Outcome> run(std::span<const Input> inputs, const Progress& progress) override;

private:
  WorkerLimits limits;
  std::vector<Seat> seats;
  /// The working folder in which the workers were started.
  std::string workingFolder;
};

} // namespace gcnregs::driver
