#pragma once

#include "gcnregs/model/report.h"
#include "gcnregs/options.h"

#include <chrono>
#include <memory>

namespace gcnregs {

namespace driver {
class Workspace;
} // namespace driver

struct WorkerLimits {
  unsigned workers = 0; ///< 0 for one per core.
  std::chrono::seconds timeout{
      60}; ///< For one source or code object. It bounds a whole container too.
  std::uint64_t memoryBytes = std::uint64_t{3} << 30; ///< For one worker.
};

struct WorkspaceSettings {
  Options options;  ///< These win over a config, as the tool's flags do.
  Options defaults; ///< A config wins over these.
  /// The config of all files, or an empty path for none. Unset, each file takes the nearest one.
  std::optional<std::string> config;
  WorkerLimits limits;
};

/// Checks files as the tool does: with their configs, and in forked worker processes, so that input
/// which crashes or hangs LLVM costs one failure. The workers last from one call to the next. Give
/// each thread a workspace of its own.
class Workspace {
public:
  explicit Workspace(WorkspaceSettings settings = {});
  Workspace(Workspace&&) noexcept;
  Workspace& operator=(Workspace&&) noexcept;
  ~Workspace();

  /// From now on the text stands for the file, whether that is a source, an included file or a
  /// config. The file need not exist.
  void setBuffer(const std::string& path, std::string text);
  void dropBuffer(const std::string& path);

  /// Takes files and folders. Throws `Error` for a bad option or config. An input that cannot be
  /// read or understood is listed in `Result::failures`.
  Result check(const std::vector<std::string>& paths);

private:
  std::unique_ptr<driver::Workspace> implementation;
};

} // namespace gcnregs
