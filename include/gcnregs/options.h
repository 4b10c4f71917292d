#pragma once

#include "gcnregs/device/feature.h"
#include "gcnregs/device/target.h"
#include "gcnregs/model/finding.h"
#include "gcnregs/model/launch.h"

#include <cstdint>
#include <map>

namespace gcnregs {

struct Definition {
  std::string name;
  std::int64_t value = 1;
  /// Set instead of `value` if that is no whole number. Only the C preprocessor can take it.
  std::optional<std::string> text = {};
};

/// The dialect of a source.
enum class Syntax : std::uint8_t { Llvm, Clrx };

/// Who wrote the code. A few rules make an exception for what compilers do on purpose.
enum class Author : std::uint8_t { Guessed, Hand, Compiler };

enum class Level : std::uint8_t {
  Off,
  On,
  Warning,
  Error
}; ///< `On` keeps the rule's own severity. `Warning` and `Error` hold for all of its findings.

/// Limits for the kernels that match. docs/config.md says what each counts.
struct Budget {
  std::string kernelPattern;   ///< A regular expression; empty for every kernel.
  std::vector<Target> targets; ///< Empty for every target.
  std::optional<unsigned> maxVgprs;
  std::optional<unsigned> maxSgprs;
  std::optional<unsigned> maxLdsBytes;
  std::optional<unsigned> maxScratchBytes;
  std::optional<unsigned> maxSpills;
  std::optional<unsigned> minWaves;
  Location origin; ///< Where it was written, if in a file.
};

/// Rules that are not to be reported for the kernels that match.
struct Ignore {
  std::string kernelPattern;
  std::vector<std::string> rules;
  Location origin;
};

/// How the kernels that match are started.
struct KernelLaunch {
  std::string kernelPattern;
  Launch launch;
  Location origin = {}; ///< Where it was written, if in a file.
};

struct Options {
  /// A source is checked for each of these. Of a binary, the code that runs on one of them is.
  std::vector<Target> devices;
  std::vector<Target> fallbackDevices;          ///< For a source that names no target.
  std::vector<const Feature*> requiredFeatures; ///< A device that lacks one is skipped.
  std::vector<std::string> includeDirectories;
  std::vector<Definition> definitions;
  std::optional<Syntax> syntax;        ///< By default it is told from the directives.
  unsigned waveSize = 0;               ///< For code that does not state one; 0 to infer it.
  std::vector<unsigned> workgroupSize; ///< A launch to check: its work-items, or X, Y and Z.
  std::string kernelPattern;           ///< A regular expression; empty selects every kernel.
  std::map<std::string, Level> levels; ///< By rule.
  std::vector<Budget> budgets;
  std::vector<Ignore> ignores;
  bool measureLiveness = true; ///< No rule needs it, so a check is faster without.
  /// The most that a compressed bundle, a member of an archive, or the data of a source may grow
  /// to. A whole container may grow to this much for each 4 MiB of its own size.
  std::uint64_t maxExpandedBytes = std::uint64_t{2} << 30;
  /// The most instructions and directives that a source may expand to.
  std::uint64_t maxStatements = 2'000'000;
  /// How deep macros, includes and containers may be nested.
  unsigned maxNesting = 100;
  /// The compiler driver that preprocesses sources named `*.S`; empty for `cc`.
  std::string preprocessor;
  std::optional<unsigned> launchLdsBytes; ///< LDS that a launch adds to every kernel.
  /// These win over `workgroupSize` and `launchLdsBytes`, and later ones over earlier ones.
  std::vector<KernelLaunch> launches;
  /// Texts that stand for included files and configs, by their absolute path without "." or "..".
  std::map<std::string, std::string> unsavedFiles;
  std::optional<Author> author; ///< By default it is guessed from the marks that compilers leave.
  /// The file of known findings, which a `Workspace` hides. An empty path stands for no baseline.
  std::optional<std::string> baseline;
  std::optional<bool> warningsFail; ///< Whether the tool exits with 1 on a warning.
  /// Multiplies the steps and the paths that the check of LDS may spend on each kernel.
  std::optional<unsigned> ldsEffort;
  static constexpr unsigned kMostLdsEffort = 100; ///< A higher effort counts as this one.
};

} // namespace gcnregs
