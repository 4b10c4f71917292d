#pragma once

// What the commands that read kernels share.

#include "command_line.h"
#include "driver/scheduler.h"

namespace gcnregs::tool {

class Reading {
public:
  void declare(Arguments& arguments);

  /// Reads files, folders and "-" in worker processes. What could not be read has been printed.
  Result read(const std::vector<std::string>& paths);

  /// The command sets the rules; `read` fills in the rest.
  Options options;

private:
  void resolveOptions();
  [[nodiscard]] driver::WorkerLimits workerLimits() const;
  [[nodiscard]] std::vector<Result> run(std::span<const driver::Input> inputs) const;

  std::string device;
  std::vector<std::string> definitions;
  std::optional<unsigned> waveSize;
  std::optional<unsigned> jobs;
  std::optional<unsigned> timeout;
  std::optional<unsigned> memory;
  std::optional<unsigned> size;
  bool verbose = false;
};

} // namespace gcnregs::tool
