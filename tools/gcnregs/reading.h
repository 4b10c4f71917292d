#pragma once

// What the commands that read kernels share.

#include "command_line.h"
#include "driver/scheduler.h"

namespace gcnregs::tool {

/// 2 if something was not checked, else 1 if there is an error.
ExitCode exitCodeOf(const Result& result);

class Reading {
public:
  void declare(Arguments& arguments);

  /// Reads files, folders and "-" in worker processes. What could not be read has been printed.
  driver::Outcome read(const std::vector<std::string>& paths);
  /// As `read`, for one file whose contents the caller holds.
  driver::Outcome read(const std::string& path, std::string_view contents);

  /// Turns off all rules but those that say why a figure is missing or too low.
  void measureOnly();

  /// The command sets the rules; `read` fills in the rest.
  Options options;
  driver::Wishes wishes;

private:
  void resolveOptions();
  [[nodiscard]] driver::WorkerLimits workerLimits() const;
  [[nodiscard]] driver::Outcome run(std::span<const driver::Input> inputs,
                                    driver::Outcome all) const;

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
