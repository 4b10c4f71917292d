#pragma once

#include "command_line.h"
#include "driver/workspace.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace gcnregs::tool {

/// 2 if something was not checked, else 1 if there is an error.
ExitCode exitCodeOf(const Result& result);

/// The items of flags that may be repeated, and may each hold a list.
std::vector<std::string> splitAtCommas(const std::vector<std::string>& lists);

/// What the commands that read kernels share.
class Reading {
public:
  void declare(Arguments& arguments);
  /// Only the flags that bound the work, for a command that chooses the code itself.
  void declareLimits(Arguments& arguments);

  /// Reads files, folders and "-" in worker processes. What could not be read has been printed.
  driver::Outcome read(const std::vector<std::string>& paths);
  /// As `read`, for one file whose contents the caller holds.
  driver::Outcome read(const std::string& path, std::string_view contents);

  /// As `read`, and a path may also be what `report --format json` wrote.
  Result readReports(const std::vector<std::string>& paths);

  /// Turns off all rules but those that say why a figure is missing or too low, and prints those.
  void measureOnly();
  /// Prints those, and leaves the other rules on.
  void printMeasuringFindings() { onlyMeasures = true; }

  /// The workspace that the flags describe. It is the same one at each call.
  driver::Workspace& workspace();

  Options flags;               ///< What the command's own flags set.
  driver::ReadRequest order;   ///< Its paths and contents are filled in for each read.
  bool expandsGeneric = false; ///< A generic target stands for its processors.
  std::optional<unsigned> timeout;
  bool hasReadSavedReport = false; ///< Whether `readReports` has met one so far.

private:
  driver::Outcome read(const std::vector<std::string>& paths,
                       std::optional<std::string_view> contents);
  [[nodiscard]] Options resolvedFlags() const;
  [[nodiscard]] Result selectFrom(Result saved) const;
  void printProblems(const Result& result) const;

  std::optional<driver::Workspace> shared;
  std::vector<std::string> devices;
  std::string devicePattern;
  std::vector<std::string> definitions;
  std::string syntax;
  std::string author;
  std::string workgroupSize;
  std::string config;
  bool isIsolated = false;
  std::optional<unsigned> waveSize;
  std::optional<unsigned> jobs;
  std::optional<unsigned> memory;
  std::optional<unsigned> size;
  std::optional<unsigned> nesting;
  std::optional<unsigned> statements;
  bool verbose = false;
  bool onlyMeasures = false;
};

} // namespace gcnregs::tool
