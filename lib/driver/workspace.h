#pragma once

#include "driver/baselines.h"
#include "driver/job_runner.h"
#include "driver/selection.h"
#include "gcnregs/workspace.h"

namespace gcnregs::driver {

/// The paths for `Workspace::read` to read, and what to compute for them.
struct ReadRequest {
  std::vector<std::string> paths; ///< Files and folders. "-" needs `contents`.
  /// The text of the path "-", or else the text to read instead of the file if there is one path.
  std::optional<std::string_view> contents = {};
  JobOptions jobOptions = {};
  /// Whether the config's exclusions also apply to files that are named in `paths`.
  bool excludesNamedFiles = false;
  bool allowsHostOnlyFiles = false; ///< A named file need not hold GPU code.
  bool allowsNoKernel = false;      ///< It is no failure if the inputs hold no kernel.
  /// Leaves `Outcome::usages` unreported, for a caller that calls `Outcome::reportUnused` itself.
  bool keepsUsages = false;
  /// Receives the baselines that the options name. If this pointer is null, no baseline is used.
  Baselines* baselines = nullptr;
  Progress progress = [](size_t, size_t) {};
};

/// The driver that the commands and the language server share. It finds configs, walks folders, and
/// has workers read the files. `gcnregs::Workspace` is its public interface.
class Workspace {
public:
  /// Without a `runner`, the jobs run in worker processes.
  explicit Workspace(WorkspaceSettings given, std::unique_ptr<JobRunner> runner = nullptr);

  void setBuffer(const std::string& path, std::string text);
  void dropBuffer(const std::string& path);
  /// Reads and checks the requested paths. Configs are read anew for each request. Throws `Error`
  /// for a bad option or config.
  Outcome read(const ReadRequest& request);

  /// Every setting except the worker limits may be changed from one request to the next.
  WorkspaceSettings settings;

private:
  std::unique_ptr<JobRunner> runner;
};

/// The failure to report for a run that checked no kernel. Its message says why none was checked.
Unchecked nothingChecked(const Outcome& outcome, const std::string& kernelPattern);

} // namespace gcnregs::driver
