#pragma once

#include "command_line.h"
#include "driver/workspace.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace gcnregs::tool {

/// Returns 2 if an input could not be checked, 1 if there is an error, and 0 otherwise.
ExitCode exitCodeOf(const Result& result);

/// Splits each value of a repeated flag at its commas, and returns all the items in one list.
std::vector<std::string> splitAtCommas(const std::vector<std::string>& lists);

/// The flags and the reading of inputs that all commands which read kernels share.
class Reading {
public:
  void declare(Arguments& arguments);
  /// Declares only the flags that limit time, memory and size. This is for a command that selects
  /// the devices and kernels itself.
  void declareLimits(Arguments& arguments);

  /// Reads files, folders and "-" in worker processes, and prints an error for each input that
  /// could not be read.
  driver::Outcome read(const std::vector<std::string>& paths);
  /// Like `read` above, for one file whose contents the caller already holds.
  driver::Outcome read(const std::string& path, std::string_view contents);

  /// Like `read`, but a path may also name the saved output of `report --format json`.
  Result readReports(const std::vector<std::string>& paths);

  /// Turns off all rules except the measuring rules, which say why a figure is missing or too low.
  /// Each later read prints the findings of those rules on standard error.
  void measureOnly();
  /// Makes each later read print the findings of the measuring rules. The other rules stay on.
  void printMeasuringFindings() { onlyMeasures = true; }

  /// Returns the workspace, with its settings updated from the flags. Every call returns the same
  /// object.
  driver::Workspace& workspace();

  Options flags;               ///< The options that the command's own flags set.
  driver::ReadRequest order;   ///< Each read fills in this request's paths and contents.
  bool expandsGeneric = false; ///< Whether a generic target stands for all of its processors.
  std::optional<unsigned> timeout;
  bool hasReadSavedReport = false; ///< Whether `readReports` has read a saved report so far.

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
