#pragma once

#include "driver/baselines.h"
#include "driver/scheduler.h"
#include "driver/selection.h"

namespace gcnregs::driver {

/// What to read, and what is wanted of it.
struct Order {
  std::vector<std::string> paths; ///< Files and folders. "-" needs `contents`.
  /// Those of "-", or else of the only path.
  std::optional<std::string_view> contents = {};
  JobOptions jobOptions = {};
  bool excludesNamedFiles = false;
  bool allowsHostOnlyFiles = false; ///< A named file need not hold GPU code.
  bool allowsNoKernel = false;      ///< It is no failure if the inputs hold no kernel.
  bool keepsUsages = false;         ///< The caller calls `Outcome::reportUnused`.
  /// The baselines that the options name are opened into this. If it is null, none is used.
  Baselines* baselines = nullptr;
  Progress progress = [](size_t, size_t) {};
};

/// What the commands and the language server share: it finds configs, walks folders, and has
/// workers read what it finds. `gcnregs::Workspace` is its public face.
class Workspace {
public:
  explicit Workspace(WorkspaceSettings given);

  void setBuffer(const std::string& path, std::string text);
  void dropBuffer(const std::string& path);
  /// Configs are read anew for each order. Throws `Error` for a bad option or config.
  Outcome read(const Order& order);

  /// All but the limits may change from one order to the next.
  WorkspaceSettings settings;

private:
  WorkerPool pool;
};

/// The failure of a run that has found no kernel.
Unchecked nothingChecked(const Outcome& outcome, const std::string& kernelPattern);

} // namespace gcnregs::driver
