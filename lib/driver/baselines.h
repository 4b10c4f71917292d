#pragma once

#include "driver/job.h"
#include "project/baseline.h"

#include <span>

namespace gcnregs::driver {

/// The baselines of one run. The flag names one for all inputs, but each config may name its own.
class Baselines {
public:
  enum class Use : std::uint8_t {
    Filter, ///< Known faults are taken out of each outcome.
    Record, ///< Each input's faults take the place of its old entries.
  };

  explicit Baselines(Use use) : use(use) {}

  /// Reads all that the inputs or the flags name. Throws `Error` if one is missing or malformed.
  void open(std::span<const Input> inputs, const Options& flags);
  /// Call it once for each input, before its faults are folded.
  void apply(const Input& input, Outcome& outcome);
  /// Call it after all inputs. `paths` are the files and folders that the run was given.
  void conclude(std::span<const std::string> paths, Outcome& outcome);

  struct File {
    project::Baseline baseline;
    Options options; ///< Those of the first input that named it.
  };

  std::map<std::string, File> files; ///< By absolute path.
  /// What was recorded, and taken out of the outcomes. It is to be shown if a file cannot be
  /// written.
  std::vector<Fault> recordedFaults;

private:
  File* fileFor(const Options& options);

  Use use;
};

} // namespace gcnregs::driver
