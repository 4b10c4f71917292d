#pragma once

#include "driver/job.h"
#include "project/baseline.h"

#include <span>

namespace gcnregs::driver {

/// The baselines of one run. --baseline names one file for all inputs, but each config may name its
/// own, so a run can have several.
class Baselines {
public:
  enum class Use : std::uint8_t {
    Filter, ///< Known faults are taken out of each outcome.
    Record, ///< Each input's faults take the place of its old entries.
  };

  explicit Baselines(Use use) : use(use) {}

  /// Reads every baseline that the inputs' options or the flags name. Throws `Error` if a baseline
  /// is malformed, or is missing and not about to be recorded.
  void open(std::span<const Input> inputs, const Options& flags);
  /// Filters or records the faults of one input, which removes the known or recorded ones from
  /// `outcome`. Call it once for each input, before `Outcome::foldFaults`.
  void apply(const Input& input, Outcome& outcome);
  /// Adds the baseline files to the dependencies and, when filtering, reports their unused entries.
  /// Call it after all inputs. `paths` are the files and folders that the run was given.
  void conclude(std::span<const std::string> paths, Outcome& outcome);

  struct File {
    project::Baseline baseline;
    /// The options of the first input that named this baseline.
    Options options;
  };

  std::map<std::string, File> files; ///< By absolute path.
  /// The faults that were recorded and removed from the outcomes. The caller reports them after all
  /// if a baseline file cannot be written.
  std::vector<Fault> recordedFaults;

private:
  File* fileFor(const Options& options);

  Use use;
};

} // namespace gcnregs::driver
