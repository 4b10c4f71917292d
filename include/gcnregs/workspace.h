#pragma once

#include "gcnregs/model/report.h"
#include "gcnregs/options.h"

#include <chrono>
#include <memory>

namespace gcnregs {

namespace driver {
class Workspace;
} // namespace driver

/// How many worker processes a `Workspace` starts, and what each may spend.
struct WorkerLimits {
  unsigned workers = 0; ///< With 0, there is one worker for each core.
  /// The time allowed for one source or one code object. The time for a whole container is limited
  /// to a multiple of this, which grows with the container's size.
  std::chrono::seconds timeout{60};
  /// The memory allowed for one worker.
  std::uint64_t memoryBytes = std::uint64_t{3} << 30;
};

struct WorkspaceSettings {
  Options options;  ///< These options override a config, as the program's flags do.
  Options defaults; ///< These options apply unless a config overrides them.
  /// The path of the config to use for all files. An empty path means that no config is used. If
  /// this is not set, each file uses the nearest config.
  std::optional<std::string> config;
  WorkerLimits limits;
};

/// Checks files as the program does. It applies each file's config, and runs the checks in forked
/// worker processes. If an input crashes LLVM or makes it hang, that input is reported as a
/// failure, and the other inputs are still checked. The workers are kept from one call to the next.
/// Give each thread a workspace of its own.
class Workspace {
public:
  explicit Workspace(WorkspaceSettings settings = {});
  Workspace(Workspace&&) noexcept;
  Workspace& operator=(Workspace&&) noexcept;
  ~Workspace();

  /// Makes the workspace read `text` in place of the file at `path`, until `dropBuffer` is called.
  /// The file may be a source, an included file or a config, and need not exist on disk.
  void setBuffer(const std::string& path, std::string text);
  void dropBuffer(const std::string& path);

  /// Checks the files and folders in `paths`. Throws `Error` if an option or a config is not valid.
  /// An input that cannot be read or understood is listed in `Result::failures`.
  Result check(const std::vector<std::string>& paths);

private:
  std::unique_ptr<driver::Workspace> implementation;
};

} // namespace gcnregs
